#include "core/learn/conformal.h"

#include "core/base/grid.h"
#include "core/base/limits.h"

namespace granular {
namespace {

constexpr int kSteps = 200;
constexpr double kKeepAllAbove = 0.98;

}  // namespace

Calibration Conformalize(std::span<const double> scores, std::span<const double> weights,
                         double coverage) {
  // The new row is drawn by weight too, so it weighs more than the average row.
  WeightedMean new_weight;
  for (const double weight : weights) new_weight.Add(weight, weight);
  const double total = new_weight.weight() + new_weight.value();

  Calibration calibration{coverage, {}, {}};
  double passed = 0;
  double next_step = 0;
  for (const int row : OrderBy(Count(scores), [&](int each) { return scores[each]; })) {
    const bool was_short = !Reaches(passed / total, coverage);
    passed += weights[row];
    const double level = passed / total;
    const bool is_kept = Reaches(level, std::min(next_step, kKeepAllAbove)) ||
                         (was_short && Reaches(level, coverage));
    if (!is_kept) continue;
    calibration.levels.push_back(level);
    calibration.scores.push_back(std::min(scores[row], kMaxMagnitude));
    while (Reaches(level, next_step)) next_step = std::round(next_step * kSteps + 1) / kSteps;
  }
  return calibration;
}

}  // namespace granular
