#include "core/base/statistics.h"

#include <cmath>
#include <numeric>

#include "core/base/sort.h"

namespace granular {

Range Extent(std::span<const double> values) {
  Range extent{kLargest, -kLargest};
  for (const double x : values) {
    extent.low = x < extent.low ? x : extent.low;
    extent.high = x > extent.high ? x : extent.high;
  }
  return extent;
}

Scaling UnitScaling(Range range) {
  if (range.HalfWidth() > 0) return {range.Middle(), range.HalfWidth()};
  return {range.low, 1};
}

Scaling StandardScaling(std::span<const double> values) {
  // Moments are taken in [-1, 1], where neither a huge size nor a huge offset harms them.
  const Scaling unit = UnitScaling(Extent(values));
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const double x : values) {
    if (std::isnan(x)) continue;
    const double z = unit.Apply(x);
    count += 1;
    sum += z;
    squares += z * z;
  }
  if (count == 0) return {};
  const double mean = sum / count;
  const double deviation = unit.scale * std::sqrt(std::max(squares / count - mean * mean, 0.0));
  return {unit.Undo(mean), deviation > 0 ? deviation : unit.scale};
}

std::vector<double> Sorted(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::erase_if(sorted, [](double x) { return std::isnan(x); });
  SortCancellably(sorted);
  return sorted;
}

double Quantile(std::span<const double> sorted, double share) {
  return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
}

std::vector<int> DrawByWeight(std::span<const double> weights, int count) {
  const double step = std::reduce(weights.begin(), weights.end()) / count;
  std::vector<int> drawn;
  double passed = 0;
  for (int i = 0, next = 0; i < static_cast<int>(weights.size()); ++i) {
    passed += weights[i];
    for (; next < count && passed > (next + 0.5) * step; ++next) drawn.push_back(i);
  }
  return drawn;
}

void ScaleToMeanOne(std::span<double> weights) {
  const double mean =
      std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());
  // A weight that vanished beside the heaviest would leave a subset with none.
  for (double& weight : weights) weight = std::max(weight / mean, 1e-30);
}

void Softmax(std::span<double> values) {
  const double top = *std::ranges::max_element(values);
  double total = 0;
  for (double& value : values) total += value = std::exp(value - top);
  for (double& value : values) value /= total;
}

}  // namespace granular
