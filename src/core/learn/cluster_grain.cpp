#include "core/learn/cluster_grain.h"

#include "core/base/cancel.h"
#include "core/base/lists.h"

namespace granular {

double LeastStep(std::vector<double> sorted) {
  sorted = Distinct(std::move(sorted));
  if (sorted.size() < 3) return 0;
  double step = kLargest;
  for (size_t i = 1; i < sorted.size(); ++i) step = std::min(step, sorted[i] - sorted[i - 1]);
  return step;
}

double Jittered(const Feature& feature, double value, double step, Random& random) {
  return feature.Encode(ClampFinite(value + step * (random.Uniform() - 0.5)));
}

Grain MeasureGrain(std::span<const Feature> features, const Matrix& z, uint64_t seed) {
  Grain grain;
  std::vector<double> steps;
  for (int j = 0; j < z.columns(); ++j) {
    PollCancel();
    std::vector<double> values = ColumnOf(z, j);
    const double width = 2 * Extent(values).HalfWidth();
    if (width < kMostCoarseSteps * kUnrelatedStep) continue;
    for (double& value : values) value = features[j].Decode(value);
    const double step = LeastStep(Sorted(values));
    if (step == 0) {
      grain.flags.push_back(
          {j, features[j].kind == FeatureKind::kLevels ? features[j].input : kMaxInputs + j,
           width});
      continue;
    }
    grain.smooth.push_back(j);
    steps.push_back(step);
  }
  grain.jitter = Matrix(z.rows(), Count(steps));
  Random random(seed);
  for (int i = 0; i < z.rows(); ++i) {
    PollCancel();
    for (int k = 0; k < Count(steps); ++k) {
      const Feature& feature = features[grain.smooth[k]];
      const double from = z[i][grain.smooth[k]];
      grain.jitter[i][k] = Jittered(feature, feature.Decode(from), steps[k], random) - from;
    }
  }
  return grain;
}

}  // namespace granular
