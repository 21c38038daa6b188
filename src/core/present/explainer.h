#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/attribution.h"
#include "core/model/predictor.h"

namespace granular {

struct Reason {
  int rule_id;
  std::string_view rule;
  double share;
  std::optional<double> output;
};

struct Contribution {
  std::optional<std::string_view> input;  // none for the baseline
  std::optional<std::string> value;       // none if it is missing
  double effect;
};

// Says why a predictor answers as it does for the row that it has loaded. Each result is valid
// until the next call.
class Explainer {
 public:
  // The one that the predictor keeps.
  static Explainer& Of(Predictor& predictor);

  explicit Explainer(Predictor& predictor) : predictor_(predictor), model_(predictor.model()) {}

  // The rules that give the answer, by falling share.
  std::span<const Reason> Reasons();

  // The largest effects first, and the baseline last. A label names one of a classifier's, or a
  // cluster's id; by default it is the one that the row is given.
  std::span<const Contribution> Contributions(std::optional<std::string_view> label);

 private:
  void AddReasons(std::span<const double> shares);
  void AddLineReasons();
  void AddClusterReasons();
  void AddType2Reasons();
  void AddBoxReasons();
  std::string_view TextOf(int rule);
  int FindOutcome(std::string_view label) const;
  std::optional<std::string> ValueOf(const Player& player) const;

  Predictor& predictor_;
  const Model& model_;

  // Each is made when it is first needed.
  std::vector<std::string> rule_texts_;
  std::optional<Inference> inference_;
  std::optional<Memberships> memberships_;
  std::optional<Type2Inference> type2_inference_;
  std::vector<BoxRule> boxes_;
  std::optional<Attribution> attribution_;
  std::vector<std::string> player_names_;

  std::vector<Reason> reasons_;
  std::vector<Contribution> contributions_;
};

}  // namespace granular
