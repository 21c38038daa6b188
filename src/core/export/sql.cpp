#include "core/export/sql.h"

#include "core/export/sql_evolving.h"
#include "core/export/sql_rules.h"
#include "core/export/sql_text.h"
#include "core/export/sql_type2.h"
#include "core/export/sugeno.h"
#include "core/fuzzy/memberships.h"

namespace granular {
namespace {

// Scaling::Undo. Only a scale that is far from 1 can overflow or underflow.
std::string Unscaled(std::string output, Scaling scaling) {
  if (scaling.scale < 1e-50) {
    output =
        fmt::format("CASE WHEN abs({0}) < {1} THEN 0 ELSE {0} END", output, 1e-320 / scaling.scale);
  }
  if (scaling.scale < 1e150)
    return fmt::format("{} + {} * {}", scaling.offset, output, scaling.scale);
  const double edge = kLargest * (1 - 1e-12);
  return fmt::format("({} + {} * {}) * 2", scaling.offset / 2,
                     Clamped(output, scaling.Apply(Range{-edge, edge})), scaling.scale / 2);
}

// Target::Decode
std::string Decoded(const std::string& output, const Target& target) {
  std::string value = Unscaled(output, target.scaling);
  if (target.log_shift) {
    value = Minus(fmt::format("exp({})", Clamped(value, {-740, std::log(kLargest) - 1e-12})),
                  *target.log_shift);
  }
  return Clamped(value, target.range);
}

class Writer {
 public:
  explicit Writer(const Model& model) : model_(model) {}

  std::string Estimate() {
    if (!model_.rules.empty()) {
      return Select(Decoded(RuleOutputs(model_.rules, features_, steps_)[0], model_.target));
    }
    const std::string output = Type2Output(model_.type2->base, features_, steps_);
    return Select(
        Clamped(Decoded(output, model_.target), {model_.type2->non_negative ? 0 : -kLargest}));
  }

  std::string Label() {
    Strings labels;
    for (const std::string& label : model_.target.labels) labels.push_back(SqlLiteral(label));
    const Strings scores = Scores();
    return Select(Choice(Greatest(scores), scores, labels) + "::text");
  }

  std::string Probability(int label) {
    Strings scores = Scores();
    if (model_.rules.empty()) return Select(fmt::format("least({}, 1)", scores[label]));
    if (model_.target.link == Link::kLogit) {
      const Strings odds = WeightsFromLogs(scores, "odds", steps_);
      return Select(fmt::format("{} / ({})", odds[label], Sum(odds)));
    }
    // Where no score is positive, the largest takes all.
    Strings is_label(scores.size(), "0");
    is_label[label].front() = '1';
    const std::string fallback = Choice(Greatest(scores), scores, is_label);
    for (std::string& score : scores) score = fmt::format("greatest({}, 0)", score);
    return Select(
        fmt::format("coalesce({} / nullif({}, 0), {})", scores[label], Sum(scores), fallback));
  }

  std::string Cluster() {
    Strings ids;
    for (const int64_t id : ClusterIds(model_.rules)) ids.push_back(std::to_string(id));
    const Strings weights = ClusterWeights(model_, features_, steps_);
    return Select(Choice(Greatest(weights), weights, ids) + "::bigint");
  }

  std::string Inputs() {
    Strings values;
    Strings known = {"true"};
    for (int j = 0; j < Count(model_.features); ++j) {
      values.push_back(features_.Unscaled(j));
      // A cluster model leaves a missing value out, and no number does that.
      if (model_.has_clusters()) known.push_back(features_.IsKnown(j));
    }
    const std::string array = fmt::format("ARRAY[\n    {}]", Joined(values, ",\n    "));
    return Select(known.size() == 1
                      ? array
                      : fmt::format("CASE WHEN {} THEN {} END", Joined(known, " AND "), array));
  }

 private:
  // One for each label, in the order of the probabilities.
  Strings Scores() {
    const int labels = Count(model_.target.labels);
    if (model_.rules.empty()) {
      return Type2Probabilities(model_.type2->base, labels, features_, steps_);
    }
    if (labels == 1) return {SqlFloat(1)};
    Strings outputs = RuleOutputs(model_.rules, features_, steps_);
    if (Count(outputs) < labels) outputs.insert(outputs.begin(), SqlFloat(0));
    return outputs;
  }

  std::string Select(std::string_view answer) {
    const std::string condition = row_.HasAValue();
    return steps_.Select(answer, condition);
  }

  const Model& model_;
  SqlSteps steps_;
  SqlRow row_{model_.inputs, steps_};
  SqlFeatures features_{model_, row_, steps_};
};

}  // namespace

std::string AnswerSql(const Model& model) {
  if (model.evolver) return EvolvingSql(model);
  if (model.has_clusters()) return Writer(model).Cluster();
  return model.task == Task::kClassifier ? Writer(model).Label() : Writer(model).Estimate();
}

std::string ProbabilitySql(const Model& model, int label) {
  return Writer(model).Probability(label);
}

std::string InputsSql(const Model& model) {
  RequireType1Rules(model, "inputs");
  return Writer(model).Inputs();
}

}  // namespace granular
