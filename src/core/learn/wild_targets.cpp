#include "core/learn/wild_targets.h"

#include <cmath>

#include "core/base/cancel.h"

namespace granular {
namespace {

constexpr size_t kShapeRows = 8192;
constexpr int kLeastValues = 12;
constexpr double kMostWildShare = 0.05;
constexpr double kLeastFenceFactor = 8;

// The fence widens with the weight of the tail, as the growth from the 75th to the 95th percentile
// of the distances from the median shows it.
Range Fence(std::span<const double> sorted) {
  if (Count(sorted) < kLeastValues) return {};
  const double median = Quantile(sorted, 0.5);
  std::vector<double> distances;
  for (const double value : sorted) distances.push_back(ClampFinite(std::abs(value - median)));
  distances = Sorted(distances);
  const double inner = Quantile(distances, 0.75);
  const double outer = Quantile(distances, 0.95);
  if (inner == 0) return {};
  const double limit = outer * std::max(kLeastFenceFactor, Square(outer / inner));
  return {median - limit, median + limit};
}

// Clears the suspects that crowd into a stretch of this input more than chance allows: they are a
// real segment, such as the few large customers.
void ClearExplained(const Series& series, std::span<const int> suspects, double log_chance_limit,
                    std::vector<bool>& wild) {
  PollCancel();
  std::vector<double> values = series.values;
  std::ranges::replace_if(
      values, [](double x) { return std::isnan(x); }, kInfinity);
  const std::vector<double> all = Sorted(values);
  const int count = Count(suspects);
  const std::vector<int> order = OrderBy(count, [&](int i) { return values[suspects[i]]; });
  for (int size = 2; size <= count;
       size = size == count ? count + 1 : std::min(count, size * 3 / 2)) {
    for (int first = 0, cleared = 0; first + size <= count; ++first) {
      PollCancel();
      const auto rows = static_cast<double>(
          std::ranges::upper_bound(all, values[suspects[order[first + size - 1]]]) -
          std::ranges::lower_bound(all, values[suspects[order[first]]]));
      const double expected = count * rows / Count(all);
      const double log_chance =
          std::log(count) + (size - 1) * (1 + std::log(expected / (size - 1)));
      if (log_chance > log_chance_limit || size < 0.1 * rows) continue;
      for (cleared = std::max(cleared, first); cleared < first + size; ++cleared) {
        wild[suspects[order[cleared]]] = false;
      }
    }
  }
}

}  // namespace

std::vector<int> RowsWithTameTargets(const Table& table) {
  const std::span<const double> y = table.target.values;
  std::vector<double> sorted = Sorted(y.first(std::min(y.size(), kShapeRows)));
  const Range by_rows = Fence(sorted);
  // Where most rows share one value, only the distinct values have a shape.
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  const Range fence = by_rows == Range() ? Fence(sorted) : by_rows;

  std::vector<int> suspects;
  for (int i = 0; i < table.rows(); ++i) {
    if (!fence.Contains(y[i])) suspects.push_back(i);
  }
  std::vector<bool> wild(table.rows());
  if (Count(suspects) <= std::ceil(kMostWildShare * table.rows())) {
    for (const int row : suspects) wild[row] = true;
    const double log_chance_limit = -std::log(2000.0 * Count(table.series));
    for (const Series& series : table.series) {
      if (Count(suspects) > 1) ClearExplained(series, suspects, log_chance_limit, wild);
    }
  }
  std::vector<int> tame;
  for (int i = 0; i < table.rows(); ++i) {
    if (!wild[i]) tame.push_back(i);
  }
  return tame;
}

}  // namespace granular
