#include "core/learn/wild_targets.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/learn/features.h"
#include "core/optimize/ridge.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

constexpr int kShapeRows = 4096;
constexpr int kLeastValues = 12;
constexpr double kMostWildShare = 0.05;
constexpr double kLeastFenceFactor = 8;
constexpr double kLeastWildFactor = 30;
constexpr double kLeastWildSigmas = 5;
constexpr int kTrendRows = 2048;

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

// Where the target spans a wide range, a typo in a small value passes the fence. It still shows
// against a linear model of the logarithm of the target's size.
void MarkOffTrend(const Table& table, Range ordinary, bool relative, std::vector<bool>& suspect) {
  const std::span<const double> y = table.target.values;
  std::vector<int> rows;
  int trend_rows = 0;
  for (int i = 0; i < table.rows(); ++i) {
    if (y[i] == 0 || (trend_rows == kTrendRows && ordinary.Contains(y[i]))) continue;
    trend_rows = std::min(trend_rows + 1, kTrendRows);
    rows.push_back(i);
  }
  if (trend_rows < kLeastValues) return;
  Table part = table.Subset(rows);
  std::vector<double>& sizes = part.target.values;
  for (double& size : sizes) size = std::log(std::abs(size));
  std::vector<Feature> features = LearnFeatures(part);
  features.resize(std::min({Count(features), kMaxRidgeFeatures, trend_rows / 4}));
  const Matrix z = Encoder(part.inputs, features).EncodeTable(part);
  const std::span<const double> weights = std::span(part.weights).first(trend_rows);
  const std::vector<double> line = Ridge(z, sizes, weights);
  std::vector<double> errors;
  errors.reserve(z.rows());
  std::vector<double> distances;
  for (int i = 0; i < z.rows(); ++i) {
    errors.push_back(sizes[i] -
                     std::inner_product(z[i].begin(), z[i].end(), line.begin(), line.back()));
  }
  for (const int row : DrawByWeight(weights, trend_rows))
    distances.push_back(std::abs(errors[row]));
  const double sigma = Quantile(Sorted(distances), 0.8) / 1.28;
  const double limit = std::max(std::log(kLeastWildFactor), kLeastWildSigmas * sigma);
  for (int i = 0; i < z.rows(); ++i) {
    const double error = relative ? std::abs(errors[i]) : errors[i];
    if (error > limit && !ordinary.Contains(y[rows[i]])) suspect[rows[i]] = true;
  }
}

std::vector<int> Suspects(const Table& table, bool relative) {
  const std::span<const double> y = table.target.values;
  std::vector<double> sorted;
  for (const int row : DrawByWeight(table.weights, std::min(table.rows(), kShapeRows)))
    sorted.push_back(y[row]);
  sorted = Sorted(sorted);
  const double size = std::max(std::abs(Quantile(sorted, 0.05)), std::abs(Quantile(sorted, 0.95)));
  const Range ordinary{relative ? Quantile(sorted, 0.05) / 3 : -3 * size, 3 * size};
  const Range by_rows = Fence(sorted);
  // Where most rows share one value, only the distinct values have a shape.
  sorted = Distinct(sorted);
  const Range fence = by_rows == Range() ? Fence(sorted) : by_rows;

  std::vector<bool> suspect(y.size());
  for (int i = 0; i < table.rows(); ++i) suspect[i] = !fence.Contains(y[i]);
  const Range extent = Extent(y);
  if (!ordinary.Contains(extent.low) || !ordinary.Contains(extent.high)) {
    MarkOffTrend(table, ordinary, relative, suspect);
  }
  return IndicesWhere(table.rows(), [&](int row) -> bool { return suspect[row]; });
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

std::vector<int> RowsWithTameTargets(const Table& table, bool relative) {
  const std::vector<int> suspects = Suspects(table, relative);
  std::vector<bool> wild(table.rows());
  double weight = 0;
  for (const int row : suspects) weight += table.weights[row];
  if (weight <= kMostWildShare * table.rows() + 1 && 4 * Count(suspects) <= table.rows()) {
    for (const int row : suspects) wild[row] = true;
    const double log_chance_limit = -std::log(2000.0 * Count(table.series));
    for (const Series& series : table.series) {
      if (Count(suspects) > 1) ClearExplained(series, suspects, log_chance_limit, wild);
    }
  }
  return IndicesWhere(table.rows(), [&](int row) { return !wild[row]; });
}

}  // namespace granular
