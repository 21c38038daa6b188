#include "core/learn/linear.h"

#include "core/learn/refine.h"
#include "core/optimize/ridge.h"

namespace granular {
namespace {

Rule LabelFrequencies(const Problem& problem, int rows) {
  std::vector<double> counts(problem.target.labels.size(), 0.5);
  for (int i = 0; i < rows; ++i) counts[static_cast<int>(problem.y[i])] += problem.weights[i];
  Rule rule;
  for (const double count : std::span(counts).last(problem.target.outputs())) {
    rule.lines.push_back({std::log(count / counts.front()), {}});
  }
  return rule;
}

}  // namespace

Rule LinearRule(const Problem& problem, int rows) {
  const Target& target = problem.target;
  const int d = problem.features();
  Rule start{{}, 0, {Line()}};
  if (target.has_labels()) {
    start = LabelFrequencies(problem, rows);
    if (d == 0 || Count(target.labels) == 1) return start;
  } else if (d <= kMaxRidgeFeatures) {
    return {{}, 0, {LineFrom(Ridge(problem.z, problem.y, std::span(problem.weights).first(rows)))}};
  }
  // A granule of infinite variance makes a rule with no terms.
  Draft draft({Matrix(1, d), Matrix(1, d, kInfinity)}, start.lines);
  Refiner(problem, rows).Refine(draft, {.effort = 0.5});
  return draft.ToRules().front();
}

}  // namespace granular
