#include "core/learn/describe_clusters.h"

#include <map>

#include "core/base/cancel.h"
#include "core/fuzzy/memberships.h"
#include "core/learn/cluster_traits.h"
#include "core/learn/conditions.h"
#include "core/learn/describe.h"

namespace granular {
namespace {

// Each row's weight in the cluster that it is assigned to, and spread over the rules.
struct Assignment {
  Matrix by_cluster;
  Matrix by_rule;
};

Assignment Assign(const Model& model, const Table& table, const Matrix& z) {
  Memberships memberships(model.rules, z.columns(), model.fuzzifier);
  Assignment weights{{z.rows(), Count(memberships.ids())}, {z.rows(), Count(model.rules)}};
  for (int i = 0; i < z.rows(); ++i) {
    PollCancel();
    weights.by_cluster[i][ArgMax(memberships.Of(z[i]))] = table.weights[i];
    // Shares that fall with a power of the distance reach every row, and would blur the ranges.
    if (model.fuzzifier) {
      weights.by_rule[i][ArgMax(memberships.rule_shares())] = table.weights[i];
      continue;
    }
    std::ranges::transform(memberships.rule_shares(), weights.by_rule[i].begin(),
                           [&](double share) { return share * table.weights[i]; });
  }
  return weights;
}

std::vector<double> ColumnShares(const Matrix& weights) {
  std::vector<double> shares(weights.columns());
  for (int i = 0; i < weights.rows(); ++i) {
    std::ranges::transform(shares, weights[i], shares.begin(), std::plus());
  }
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

void NumberByShare(std::span<const double> shares, std::vector<Rule>& rules) {
  const std::vector<int64_t> ids = ClusterIds(rules);
  std::map<int64_t, int64_t> new_ids;
  int64_t next = 1;
  for (const int k : OrderBy(Count(ids), [&](int each) { return -shares[each]; })) {
    new_ids[ids[k]] = shares[k] > 0 ? next++ : 0;
  }
  for (Rule& rule : rules) rule.cluster = new_ids[rule.cluster];
  std::erase_if(rules, [](const Rule& rule) { return rule.cluster == 0; });
}

// The mean of a number, with wild values clamped, or the commonest level.
void AddTypicals(const Series& series, Range range, const Matrix& weights,
                 std::span<const int> owners, std::span<ClusterPortrait> portraits) {
  PollCancel();
  const Scaling unit = UnitScaling(range);
  std::vector<WeightedMean> means(portraits.size());
  Matrix levels(Count(portraits), Count(series.levels));
  for (int i = 0; i < weights.rows(); ++i) {
    const double value = series.values[i];
    if (std::isnan(value)) continue;
    means[owners[i]].Add(unit.Apply(range.Clamp(value)), weights[i][owners[i]]);
    if (series.is_category()) levels[owners[i]][static_cast<int>(value)] += weights[i][owners[i]];
  }
  for (int k = 0; k < Count(portraits); ++k) {
    Typical& typical = portraits[k].center.emplace_back();
    typical.input = series.input;
    typical.element = series.element;
    if (means[k].weight() == 0) continue;
    if (series.is_category()) {
      typical.level = series.levels[ArgMax(levels[k])];
    } else {
      typical.number = unit.Undo(means[k].value());
    }
  }
}

void ObserveCenters(const Model& model, const Table& table, const Matrix& weights,
                    std::span<ClusterPortrait> portraits) {
  std::vector<int> owners(weights.rows());
  for (int i = 0; i < weights.rows(); ++i) owners[i] = ArgMax(weights[i]);
  std::vector<Range> ranges;
  for (const Series& series : table.series) ranges.push_back(Extent(series.values));
  for (const Feature& feature : model.features) {
    if (feature.kind == FeatureKind::kNumber) ranges[table.SeriesOf(feature)] = feature.range;
  }
  for (size_t s = 0; s < ranges.size(); ++s) {
    AddTypicals(table.series[s], ranges[s], weights, owners, portraits);
  }
}

}  // namespace

void DescribeClusters(Model& model, const Table& table, const Matrix& z) {
  NumberByShare(ColumnShares(Assign(model, table, z).by_cluster), model.rules);
  const Assignment weights = Assign(model, table, z);
  const std::vector<int> series = SeriesWithTerms(model, table);
  Description& description = model.description.emplace();

  ChosenConditions traits = ChooseTraits(table, weights.by_cluster, series);
  for (const double share : ColumnShares(weights.by_cluster)) {
    description.clusters.push_back(
        {share, std::move(traits.by_group[description.clusters.size()]), {}});
  }
  // The other methods have one center to a cluster, which is their result.
  if (model.method == Method::kFggca && !model.published) {
    ObserveCenters(model, table, weights.by_cluster, description.clusters);
  }

  ChosenConditions chosen = ChooseConditions(table, weights.by_rule, series);
  description.fidelity["rows_matching"] = chosen.rows_matching;
  std::vector<Portrait> portraits(model.rules.size());
  const std::vector<double> supports = ColumnShares(weights.by_rule);
  for (size_t r = 0; r < portraits.size(); ++r) {
    portraits[r].support = supports[r];
    portraits[r].conditions = std::move(chosen.by_group[r]);
  }
  AttachPortraits(model, std::move(portraits));
}

}  // namespace granular
