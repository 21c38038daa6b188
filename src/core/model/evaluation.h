#pragma once

#include <memory_resource>
#include <optional>
#include <string>

#include "core/model/confusion.h"
#include "core/model/predictor.h"
#include "core/model/scores.h"
#include "core/table/sketch.h"

namespace granular {

// What `evaluate` needs of one model beside its Predictor.
struct Examinee {
  // `identity` is any bytes that tell this model from others.
  Examinee(const Model& model, std::string_view identity, std::optional<std::string> label_column);

  std::optional<Column> truth;  // the column that holds the right answers
  uint64_t kinship;             // equal for the models whose answers can be pooled
  uint64_t hash;                // of the identity
  int positive = 0;             // of two labels; chosen by its text, so that pooled models agree
  std::optional<SharedPlan> positions;  // of a cluster model: samples features and memberships
};

// The state of `evaluate`, for every kind of model. It is bounded, merges exactly and does not
// depend on the order of the rows. Like a sketch, it takes all its memory from the resource.
class Evaluation {
 public:
  explicit Evaluation(std::pmr::memory_resource* memory)
      : confusion_(memory), ranking_(memory), positions_(memory) {}

  // The predictor has the row loaded, and `truth` is its cell for the examinee's column.
  void Add(const Examinee& examinee, Predictor& predictor, const Cell& truth);
  void Skip() { ++tally_.skipped; }
  void Merge(const Evaluation& other);

  std::string Save();
  void Load(std::string_view bytes);

  // What is not finite is undefined for these rows.
  Figures Scores();

  // Of a classifier; otherwise null.
  const Confusion* confusion() const {
    return tally_.task == Task::kClassifier ? &confusion_ : nullptr;
  }

 private:
  // The part that can be copied as bytes.
  struct Tally {
    std::optional<Task> task;
    uint64_t kinship = 0;
    int64_t rows = 0;
    int64_t skipped = 0;
    int64_t ranked = 0;
    int features = 0;
    ExactSum log_loss;
    EstimateErrors errors;
    IntervalErrors intervals;
  };

  void Admit(Task task, uint64_t kinship);
  void AddNumber(Predictor& predictor, double truth);
  void AddLabel(const Examinee& examinee, Predictor& predictor, std::string_view label);
  void AddPosition(const SharedPlan& plan, Predictor& predictor, const Cell& truth);
  Figures LabelScores() const;
  Figures ClusterScores();

  Tally tally_;
  Confusion confusion_;
  RankingArea ranking_;
  Sketch positions_;
};

}  // namespace granular
