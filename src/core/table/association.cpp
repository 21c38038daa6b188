#include "core/table/association.h"

#include <map>

#include "core/base/cancel.h"

namespace granular {
namespace {

constexpr size_t kRows = 2048;
constexpr int kLevelBins = 16;
constexpr int kNumberBins = 6;
constexpr int kMostPlacesApart = 64;
constexpr double kLeastSigmas = 5;

// Numbers fall into bins of equal counts. The common levels have their own, and the rest share one.
std::vector<int8_t> BinsOf(const Series& series) {
  PollCancel();
  const std::span<const double> values =
      std::span(series.values).first(std::min(series.values.size(), kRows));
  const std::vector<double> sorted = Sorted(values);
  std::map<double, int> bins;
  for (const double value : sorted) ++bins[value];
  if (series.is_category() || Count(bins) <= kNumberBins) {
    const std::vector<std::pair<double, int>> counts(bins.begin(), bins.end());
    int rank = 0;
    for (const int k : OrderBy(Count(counts), [&](int each) { return -counts[each].second; })) {
      bins[counts[k].first] = std::min(rank++, kLevelBins - 1);
    }
  } else {
    int below = 0;
    for (auto& [value, bin] : bins) {
      const int count = bin;
      bin = (below + count / 2) * kNumberBins / Count(sorted);
      below += count;
    }
  }
  std::vector<int8_t> result;
  for (const double value : values)
    result.push_back(static_cast<int8_t>(std::isnan(value) ? -1 : bins[value]));
  return result;
}

// In nats, summed over the rows.
double Entropy(std::span<const double> counts) {
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  double sum = 0;
  for (const double count : counts) sum += count > 0 ? count * std::log(total / count) : 0;
  return sum;
}

double Freedom(std::span<const double> counts) {
  return static_cast<double>(std::ranges::count_if(counts, [](double each) { return each > 0; }) -
                             1);
}

}  // namespace

Associations::Associations(const Table& table) {
  for (const Series& series : table.series) bins_.push_back(BinsOf(series));
}

bool Associations::HasRelative(int series, double share) const {
  const int last = std::min(series + kMostPlacesApart, Count(bins_) - 1);
  for (int other = std::max(series - kMostPlacesApart, 0); other <= last; ++other) {
    if (other != series && Explains(other, series, share)) return true;
  }
  return false;
}

bool Associations::Explains(int other, int series, double share) const {
  PollCancel();
  std::vector<double> own(kLevelBins);
  std::vector<double> others(kLevelBins);
  Matrix joint(kLevelBins, kLevelBins);
  for (size_t i = 0; i < bins_[series].size(); ++i) {
    if (bins_[series][i] < 0 || bins_[other][i] < 0) continue;
    own[bins_[series][i]] += 1;
    others[bins_[other][i]] += 1;
    joint[bins_[series][i]][bins_[other][i]] += 1;
  }
  // By chance, twice the mutual information has a chi-squared distribution.
  const double freedom = Freedom(own) * Freedom(others);
  const double beyond_chance = Entropy(own) + Entropy(others) - Entropy(joint.flat()) - freedom / 2;
  return beyond_chance >
         std::max(share * Entropy(own), kLeastSigmas * std::sqrt(freedom / 2) + 1e-6);
}

}  // namespace granular
