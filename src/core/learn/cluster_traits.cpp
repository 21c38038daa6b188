#include "core/learn/cluster_traits.h"

#include "core/base/cancel.h"
#include "core/learn/share_profile.h"

namespace granular {
namespace {

constexpr int kMostTraits = 4;
constexpr double kTail = 0.05;
constexpr double kLeastMostly = 0.6;
constexpr double kLeastContrast = 0.35;

struct Trait {
  Condition condition;
  double contrast;  // the share of the cluster's rows that have it, less that of the other rows
};

struct Shares {
  double own;
  double others;
};

template <class Predicate>
Shares SharesWith(const Table& table, const Matrix& weights, int cluster, const Series& series,
                  Predicate has_it) {
  WeightedMean own;
  WeightedMean others;
  for (int i = 0; i < table.rows(); ++i) {
    (weights[i][cluster] > 0 ? own : others)
        .Add(has_it(series.values[i]) ? 1 : 0, table.weights[i]);
  }
  return {own.value(), others.value()};
}

int CommonestLevel(const Series& series, const Matrix& weights, int cluster) {
  std::vector<double> masses(series.levels.size());
  for (int i = 0; i < weights.rows(); ++i) {
    if (!std::isnan(series.values[i]))
      masses[static_cast<int>(series.values[i])] += weights[i][cluster];
  }
  return ArgMax(masses);
}

// Adds to each cluster's list what this series says of it, if anything.
void AddTraits(const Table& table, const Matrix& weights, const Series& series,
               std::span<std::vector<Trait>> traits) {
  const ShareProfile profile(series, weights);
  const Range extent = Extent(series.values);
  if (extent.low > extent.high) return;
  std::vector<Range> ranges;
  if (!series.is_category()) ranges = profile.Ranges(kTail, table.inputs[series.input].unit);
  for (int k = 0; k < Count(traits); ++k) {
    PollCancel();
    Condition condition;
    condition.input = series.input;
    condition.element = series.element;
    Range values;
    if (profile.MissingShare(k) > kLeastMostly) {
      condition.missing = true;
    } else if (series.is_category()) {
      const int level = CommonestLevel(series, weights, k);
      values.low = values.high = level;
      condition.one_of = {series.levels[level]};
    } else {
      condition.range = values = ranges[k];
      condition.grade = profile.GradeOf(values);
    }
    const Shares shares = SharesWith(table, weights, k, series, [&](double value) {
      return condition.missing ? std::isnan(value) : values.Contains(value);
    });
    condition.mostly = !condition.range && shares.own < 1 - kTail;
    if (shares.own >= kLeastMostly) traits[k].push_back({condition, shares.own - shares.others});
  }
}

}  // namespace

ChosenConditions ChooseTraits(const Table& table, const Matrix& weights,
                              std::span<const int> candidates) {
  ChosenConditions chosen = ChooseConditions(table, weights, candidates);
  if (weights.columns() == 1) return chosen;
  std::vector<std::vector<Trait>> traits(weights.columns());
  for (const int series : candidates) AddTraits(table, weights, table.series[series], traits);
  for (size_t k = 0; k < traits.size(); ++k) {
    std::vector<Condition>& conditions = chosen.by_group[k];
    std::ranges::stable_sort(traits[k], std::greater(), &Trait::contrast);
    for (const Trait& trait : traits[k]) {
      const bool is_said = std::ranges::any_of(conditions, [&](const Condition& each) {
        return each.input == trait.condition.input && each.element == trait.condition.element;
      });
      if (!is_said && Count(conditions) < kMostTraits && trait.contrast >= kLeastContrast) {
        conditions.push_back(trait.condition);
      }
    }
  }
  return chosen;
}

}  // namespace granular
