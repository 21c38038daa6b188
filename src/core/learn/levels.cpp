#include "core/learn/levels.h"

#include "core/base/cancel.h"

namespace granular {
namespace {

constexpr double kLeastRowsToGroup = 3;
// Above this ratio of variances, what grouping learns outweighs the noise that it copies.
constexpr double kLeastVarianceRatio = 2;

// The target's sums in each level: of its value, or of each label's indicator.
struct LevelSums {
  std::vector<double> counts;
  Matrix sums;
  double squares = 0;
};

LevelSums SumByLevel(const Series& series, std::span<const int> by_count, const Series& target,
                     int rows) {
  std::vector<int> ranks(series.levels.size(), -1);
  for (int rank = 0; rank < Count(by_count); ++rank) ranks[by_count[rank]] = rank;
  LevelSums result{std::vector<double>(by_count.size()),
                   Matrix(Count(by_count), std::max(Count(target.levels), 1))};
  const Scaling scaling = StandardScaling(target.values);
  for (int i = 0; i < rows; ++i) {
    const int rank = std::isnan(series.values[i]) ? -1 : ranks[static_cast<int>(series.values[i])];
    if (rank < 0) continue;
    const double y = target.values[i];
    const double value = target.is_category() ? 1 : std::clamp(scaling.Apply(y), -3.0, 3.0);
    result.counts[rank] += 1;
    result.sums[rank][target.is_category() ? static_cast<int>(y) : 0] += value;
    result.squares += Square(value);
  }
  return result;
}

// The one-way analysis of variance.
bool LevelsDiffer(const LevelSums& levels) {
  double rows = 0;
  double groups = 0;
  double between = 0;
  std::vector<double> totals(levels.sums.columns());
  for (int rank = 0; rank < levels.sums.rows(); ++rank) {
    if (levels.counts[rank] == 0) continue;
    rows += levels.counts[rank];
    groups += 1;
    for (int k = 0; k < Count(totals); ++k) {
      between += Square(levels.sums[rank][k]) / levels.counts[rank];
      totals[k] += levels.sums[rank][k];
    }
  }
  const double within = levels.squares - between;
  for (const double total : totals) between -= Square(total) / std::max(rows, 1.0);
  return between * (rows - groups) > kLeastVarianceRatio * within * (groups - 1);
}

// Levels that are near in this number behave alike: the mean, or the commonest label and its share.
double Behaviour(const LevelSums& levels, int rank) {
  const std::span<const double> sums = levels.sums[rank];
  const int top = sums.size() > 2 ? ArgMax(sums) : 0;
  return top + sums[top] / (levels.counts[rank] + 1);
}

std::vector<int> CountLevels(const Series& series) {
  std::vector<int> counts(series.levels.size());
  for (const double value : series.values) {
    if (!std::isnan(value)) ++counts[static_cast<int>(value)];
  }
  PollCancel();
  return counts;
}

}  // namespace

// By Good and Turing, the share of rows with a level of their own estimates that of new levels.
bool ExpectsNewLevels(const Series& series) {
  const auto singles = std::ranges::count(CountLevels(series), 1);
  return singles >= std::max(5, Count(series.values) / 2000);
}

std::vector<int> LevelsByCount(const Series& series) {
  const std::vector<int> counts = CountLevels(series);
  std::vector<int> order = OrderBy(Count(counts), [&](int level) { return -counts[level]; });
  std::erase_if(order, [&](int level) { return counts[level] == 0; });
  return order;
}

std::vector<std::vector<int>> GroupLevels(const Series& series, std::span<const int> by_count,
                                          const Series& target, int rows, int most) {
  // Of two levels, one says all.
  if (by_count.size() <= 2) by_count = by_count.subspan(std::min<size_t>(by_count.size(), 1));
  std::vector<std::vector<int>> groups;
  for (const int level : by_count.first(std::min(Count(by_count), most))) groups.push_back({level});
  if (Count(by_count) <= most) return groups;
  const LevelSums levels = SumByLevel(series, by_count, target, rows);
  if (!LevelsDiffer(levels)) return groups;

  int own = 0;
  while (own < most / 2 && levels.counts[own] * most >= rows) ++own;
  groups.resize(own);
  std::vector<int> rest =
      OrderBy(Count(by_count), [&](int rank) { return Behaviour(levels, rank); });
  std::erase_if(rest,
                [&](int rank) { return rank < own || levels.counts[rank] < kLeastRowsToGroup; });
  double total = 0;
  for (const int rank : rest) total += levels.counts[rank];
  double passed = 0;
  for (const int rank : rest) {
    if (Count(groups) - own <= passed / total * (most - own)) groups.emplace_back();
    groups.back().push_back(by_count[rank]);
    passed += levels.counts[rank];
  }
  return groups;
}

}  // namespace granular
