#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/fuzzy/inference.h"
#include "core/fuzzy/memberships.h"
#include "core/model/evolving_predictor.h"
#include "core/model/model.h"
#include "core/model/type2_predictor.h"
#include "core/table/encoder.h"

namespace granular {

class Explainer;

// A model made ready to be asked, one row at a time: Load a row, then put questions about it.
class Predictor {
 public:
  explicit Predictor(Model model);
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;

  const Model& model() const { return model_; }

  // An error that names the right function if the model is not for this task. An evolving
  // model serves for clusters.
  void RequireTask(Task task, std::string_view function) const;

  // `row` has a cell for each input. False if every used input is missing.
  bool Load(Row row) {
    row_ = row;
    return evolving_ ? evolving_->Load(row) : encoder_.Encode(row);
  }

  // The row last loaded, for as long as its cells live, and its features.
  Row row() const { return row_; }
  const Encoder& encoder() const { return encoder_; }

  // Where the model's explainer is kept from one row to the next, once it has been asked for.
  std::shared_ptr<Explainer>& explainer() { return explainer_; }

  // Null unless the model is an evolving one.
  EvolvingPredictor* evolving() { return evolving_ ? &*evolving_ : nullptr; }

  // The likeliest label, and the cluster. Only an evolving model can have none yet.
  std::optional<std::string_view> Classify();
  std::optional<int64_t> Assign();

  double Estimate() {
    return inference_ ? model_.target.Decode(Outputs()[0]) : type2_->Reduced().estimate;
  }

  // These two need a type-2 model. The coverage is by default the one that it was fitted for.
  Interval EstimateInterval(std::optional<double> coverage);
  // The likeliest first. An uncalibrated model gives those whose grade may be the greatest.
  std::vector<int> PlausibleLabels(std::optional<double> coverage);

  // Each label's type-2 grade, widened to hold its probability. None for a type-1 model.
  std::vector<Range> Grades();

  // One for each label, valid until the next question.
  std::span<const double> Probabilities();

  // Of a cluster model: the ids in rising order, and the row's membership in each.
  std::span<const int64_t> cluster_ids() const { return memberships_->ids(); }
  std::span<const double> ClusterMemberships() { return memberships_->Of(encoder_.with_gaps()); }

  // The row's features, with each gap filled from its strongest rule. Call it after the above.
  std::span<const double> Position() { return memberships_->Complete(encoder_.with_gaps()); }

  // Nothing if the model does not record where its training rows lay.
  std::optional<double> Anomaly();

 private:
  Type2Predictor& RequireType2(std::string_view function);
  std::span<const double> Outputs();

  const Model model_;
  Encoder encoder_;
  std::optional<Inference> inference_;
  std::optional<Type2Predictor> type2_;
  std::optional<Memberships> memberships_;
  std::optional<EvolvingPredictor> evolving_;
  std::optional<NoveltyScorer> novelty_;
  std::vector<double> probabilities_;
  Row row_;
  std::shared_ptr<Explainer> explainer_;
};

}  // namespace granular
