#include "core/learn/describe.h"

#include <utility>

#include "core/base/cancel.h"
#include "core/fuzzy/inference.h"
#include "core/learn/conditions.h"
#include "core/learn/problem.h"
#include "core/learn/quality.h"
#include "core/learn/share_profile.h"
#include "core/learn/slopes.h"
#include "core/model/format.h"

namespace granular {
namespace {

constexpr int kObservedRows = 8192;
constexpr int kLeastRowsOfALabel = 256;
constexpr int kMostCandidates = 64;

// The first rows, and more of any label that has few among them.
std::vector<int> ObservedRows(const Table& table) {
  std::vector<int> counts(table.target.levels.size());
  std::vector<int> rows;
  for (int i = 0; i < table.rows(); ++i) {
    const bool is_rare =
        !counts.empty() && counts[static_cast<int>(table.target.values[i])]++ < kLeastRowsOfALabel;
    if (i < kObservedRows || is_rare) rows.push_back(i);
  }
  return rows;
}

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

Matrix ShareWeights(const Model& model, const Table& table, const Matrix& z) {
  Inference inference(model.rules, z.columns());
  Matrix weights(z.rows(), Count(model.rules));
  for (int i = 0; i < z.rows(); ++i) {
    PollCancel();
    std::ranges::transform(inference.Fire(z[i]), weights[i].begin(),
                           [&](double share) { return share * table.weights[i]; });
  }
  return weights;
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

std::vector<int> SeriesWithTerms(const Model& model, const Table& table) {
  std::vector<double> sharpness(table.series.size());
  for (const Rule& rule : model.rules) {
    for (const Term& term : rule.terms) {
      sharpness[table.SeriesOf(model.features[term.feature])] += 1 / term.sigma;
    }
  }
  std::vector<int> series = OrderBy(Count(sharpness), [&](int s) { return -sharpness[s]; });
  std::erase_if(series, [&](int s) { return sharpness[s] == 0; });
  series.resize(std::min(Count(series), kMostCandidates));
  return series;
}

void AttachPortraits(Model& model, std::vector<Portrait> portraits) {
  Description& description = model.description.value();
  const std::vector<Rule> rules = std::exchange(model.rules, {});
  for (const int r : OrderBy(Count(rules), [&](int each) {
         return std::pair(portraits[each].conditions.empty(), -portraits[each].support);
       })) {
    model.rules.push_back(rules[r]);
    description.portraits.push_back(std::move(portraits[r]));
  }
  description.parameters = ParameterDigest(model);
}

void Describe(Model& model, const Table& table, const Matrix& z, const Rule& linear) {
  const std::vector<int> rows = ObservedRows(table);
  Table observed = table.Subset(rows);
  if (model.target.has_labels()) RestoreLabelWeights(table, observed);
  const Matrix features = z.Rows(rows);
  const Matrix weights = ShareWeights(model, observed, features);

  std::vector<Portrait> portraits(model.rules.size());
  ChosenConditions chosen = ChooseConditions(observed, weights, SeriesWithTerms(model, table));
  const double total = std::reduce(observed.weights.begin(), observed.weights.end());
  for (int r = 0; r < Count(portraits); ++r) {
    double support = 0;
    for (int i = 0; i < observed.rows(); ++i) support += weights[i][r];
    portraits[r].support = portraits.size() > 1 ? std::min(support / total, 1.0) : 1;
    portraits[r].conditions = std::move(chosen.by_group[r]);
  }
  if (model.target.has_labels()) {
    ObserveLabels(observed, weights, portraits);
  } else {
    ObserveNumbers(observed, weights, model.target.unit, portraits);
  }
  // A single rule prints its own line.
  Inference inference(model.rules, z.columns());
  for (int r = 0; r < Count(portraits) && portraits.size() > 1; ++r) {
    portraits[r].slopes = LargestSlopes(model, features, weights, r, portraits[r], inference);
  }

  Description& description = model.description.emplace();
  description.fidelity = CompareWithLinear(model.target, observed, 0,
                                           Outputs(model.rules, features, 0, Count(rows), true),
                                           Outputs({&linear, 1}, features, 0, Count(rows)));
  description.fidelity["rows_matching"] = chosen.rows_matching;
  AttachPortraits(model, std::move(portraits));
}

}  // namespace granular
