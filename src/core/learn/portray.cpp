#include "core/learn/portray.h"

#include "core/base/cancel.h"
#include "core/learn/conditions.h"
#include "core/learn/problem.h"
#include "core/learn/share_profile.h"

namespace granular {
namespace {

constexpr int kObservedRows = 8192;
constexpr int kLeastRowsOfALabel = 256;
constexpr int kMostCandidates = 64;

// Gives each label the weight that it has in the whole table.
void RestoreLabelWeights(const Table& whole, Table& part) {
  const auto totals = [](const Table& table) {
    std::vector<double> sums(table.target.levels.size());
    for (int i = 0; i < table.rows(); ++i) {
      sums[static_cast<int>(table.target.values[i])] += table.weights[i];
    }
    return sums;
  };
  const std::vector<double> wanted = totals(whole);
  const std::vector<double> found = totals(part);
  for (int i = 0; i < part.rows(); ++i) {
    const auto label = static_cast<int>(part.target.values[i]);
    part.weights[i] *= wanted[label] / found[label];
  }
}

void ObserveLabels(const Table& table, const Matrix& weights, std::span<Portrait> portraits) {
  for (int r = 0; r < Count(portraits); ++r) {
    std::vector<double>& shares = portraits[r].label_shares;
    shares.resize(table.target.levels.size());
    for (int i = 0; i < table.rows(); ++i) {
      shares[static_cast<int>(table.target.values[i])] += weights[i][r];
    }
    const double total = std::reduce(shares.begin(), shares.end());
    for (double& share : shares) share = total > 0 ? std::min(share / total, 1.0) : 0;
  }
}

void ObserveNumbers(const Table& table, const Matrix& weights, Unit target_unit,
                    std::span<Portrait> portraits) {
  const std::vector<Range> ranges = ShareProfile(table.target, weights).Ranges(0.05, target_unit);
  const Scaling unit = UnitScaling(Extent(table.target.values));
  std::vector<WeightedMean> means(portraits.size());
  for (int i = 0; i < table.rows(); ++i) {
    const double y = unit.Apply(table.target.values[i]);
    for (int r = 0; r < Count(portraits); ++r) means[r].Add(y, weights[i][r]);
  }
  for (int r = 0; r < Count(portraits); ++r) {
    portraits[r].mean = unit.Undo(means[r].value());
    portraits[r].range = ranges[r];
  }
}

}  // namespace

Observed Observe(const Table& table, const Matrix& z) {
  const std::vector<int> rows = FirstRows(table, kObservedRows, kLeastRowsOfALabel);
  Observed observed{table.Subset(rows), z.Rows(rows)};
  if (table.target.is_category()) RestoreLabelWeights(table, observed.table);
  return observed;
}

Matrix ShareWeights(const Observed& observed, int rules, const SharesOfRow& shares_of) {
  Matrix weights(observed.z.rows(), rules);
  for (int i = 0; i < weights.rows(); ++i) {
    PollCancel();
    std::ranges::transform(shares_of(observed.z[i]), weights[i].begin(),
                           [&](double share) { return share * observed.table.weights[i]; });
  }
  return weights;
}

std::vector<int> SharpestSeries(const Model& model, const Table& table,
                                std::span<const double> by_feature) {
  std::vector<double> sharpness(table.series.size());
  for (int j = 0; j < Count(by_feature); ++j)
    sharpness[table.SeriesOf(model.features[j])] += by_feature[j];
  std::vector<int> series = OrderBy(Count(sharpness), [&](int s) { return -sharpness[s]; });
  std::erase_if(series, [&](int s) { return sharpness[s] == 0; });
  series.resize(std::min(Count(series), kMostCandidates));
  return series;
}

Portraits Portray(const Model& model, const Table& table, const Matrix& weights,
                  std::span<const int> series) {
  std::vector<Portrait> portraits(weights.columns());
  ChosenConditions chosen = ChooseConditions(table, weights, series);
  const double total = std::reduce(table.weights.begin(), table.weights.end());
  for (int r = 0; r < Count(portraits); ++r) {
    double support = 0;
    for (int i = 0; i < table.rows(); ++i) support += weights[i][r];
    portraits[r].support = portraits.size() > 1 ? std::min(support / total, 1.0) : 1;
    portraits[r].conditions = std::move(chosen.by_group[r]);
  }
  if (model.target.has_labels()) {
    ObserveLabels(table, weights, portraits);
  } else {
    ObserveNumbers(table, weights, model.target.unit, portraits);
  }
  return {std::move(portraits), chosen.rows_matching};
}

}  // namespace granular
