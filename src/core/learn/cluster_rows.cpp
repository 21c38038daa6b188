#include "core/learn/cluster_rows.h"

#include <unordered_map>
#include <unordered_set>

#include "core/base/hash.h"
#include "core/base/lists.h"
#include "core/base/sort.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

constexpr double kMostWildShare = 0.05;
constexpr int64_t kMostDonorValues = 1 << 17;
constexpr int kLeastDonors = 128;
constexpr int kLeastRowsToJudgeCopies = 50;

uint64_t HashOfRow(const Table& table, int row) {
  uint64_t hash = 0;
  for (const Series& series : table.series)
    hash = Hash(AsBytes(std::span(&series.values[row], 1)), hash);
  return hash;
}

std::unordered_map<uint64_t, std::vector<int>> EqualRows(const Table& table) {
  std::unordered_map<uint64_t, std::vector<int>> groups;
  for (int i = 0; i < table.rows(); ++i) {
    PollCancel();
    groups[HashOfRow(table, i)].push_back(i);
  }
  return groups;
}

bool IsGap(double value) { return std::isnan(value); }

// The squared distance, in which a donor's own gaps count against it.
double Unlikeness(std::span<const double> row, std::span<const double> donor) {
  constexpr double kGapCost = 0.05;  // about what two unrelated rows differ by in one feature
  double sum = 0;
  for (size_t j = 0; j < row.size(); ++j) {
    if (IsGap(donor[j])) {
      sum += kGapCost;
    } else if (!IsGap(row[j])) {
      sum += Square(row[j] - donor[j]);
    }
  }
  return sum;
}

Matrix FillGaps(const Matrix& z) {
  Matrix filled = z;
  const int affordable = static_cast<int>(kMostDonorValues / std::max(z.columns(), 1));
  const int donors = std::min(z.rows(), std::max(affordable, kLeastDonors));
  std::vector<double> distances(donors);
  for (int i = 0; i < z.rows(); ++i) {
    if (std::ranges::none_of(z[i], IsGap)) continue;
    PollCancel();
    // Starting from the row itself gives ties to a different donor each time.
    const auto donor = [&](int k) { return z[(i + k) % z.rows()]; };
    for (int k = 0; k < donors; ++k) distances[k] = Unlikeness(z[i], donor(k));
    for (int j = 0; j < z.columns(); ++j) {
      if (!IsGap(z[i][j])) continue;
      filled[i][j] = 0;
      double nearest = kInfinity;
      for (int k = 0; k < donors; ++k) {
        if (distances[k] >= nearest || IsGap(donor(k)[j])) continue;
        nearest = distances[k];
        filled[i][j] = donor(k)[j];
      }
    }
  }
  return filled;
}

// Clamped, these rows would sit together at the edge of the range.
std::vector<bool> WildRows(const Model& model, const Table& table) {
  std::vector<bool> is_wild(table.rows());
  for (const Feature& feature : model.features) {
    if (feature.kind != FeatureKind::kNumber) continue;
    const Range tame = feature.range.Widened(1e-6);
    const std::vector<double>& values = table.series[table.SeriesOf(feature)].values;
    for (int i = 0; i < table.rows(); ++i) {
      if (values[i] < tame.low || values[i] > tame.high) is_wild[i] = true;
    }
  }
  WeightedMean share;
  for (int i = 0; i < table.rows(); ++i) share.Add(is_wild[i] ? 1 : 0, table.weights[i]);
  return share.value() <= kMostWildShare ? is_wild : std::vector<bool>(table.rows());
}

}  // namespace

Table DrawRows(const Table& table, int most, int distinct) {
  if (table.rows() <= most) return table;
  // Priority sampling. The rows are in random order, so a row's place serves as its random number.
  const auto priority = [&](int row) { return (row + 0.5) / table.weights[row]; };
  std::vector<int> order = Indices(table.rows());
  SortCancellably(
      order, [&](int a, int b) { return std::pair(priority(a), a) < std::pair(priority(b), b); });
  std::vector<int> chosen(order.begin(), order.begin() + most);
  std::unordered_set<uint64_t> seen;
  for (int k = 0; k < table.rows() && Count(seen) < distinct; ++k) {
    PollCancel();
    if (seen.insert(HashOfRow(table, order[k])).second && k >= most) chosen.push_back(order[k]);
  }
  Table drawn = table.Subset(chosen);
  const double least_weight = table.rows() / priority(order[most]);
  for (int k = 0; k < drawn.rows(); ++k) {
    drawn.weights[k] = std::max(table.weights[chosen[k]], k < most ? least_weight : 0);
  }
  ScaleToMeanOne(drawn.weights);
  return drawn;
}

Table WithoutCopies(const Table& table) {
  const std::unordered_map<uint64_t, std::vector<int>> copies = EqualRows(table);
  if (Count(copies) < kLeastRowsToJudgeCopies) return table;
  std::vector<double> counts;
  counts.reserve(copies.size());
  for (const auto& [hash, rows] : copies) counts.push_back(Count(rows));
  const double usual = Quantile(Sorted(counts), 0.2);
  std::vector<int> kept;
  for (const auto& [hash, rows] : copies) {
    kept.insert(kept.end(), rows.begin(),
                rows.begin() + std::max(std::lround(Count(rows) / usual), 1L));
  }
  std::ranges::sort(kept);
  return table.Subset(kept);
}

int CountDistinctRows(const Table& table) { return Count(EqualRows(table)); }

WeightedRows PrepareRows(const Model& model, const Table& table, bool keep_wild) {
  const Matrix z = Encoder(model.inputs, model.features).EncodeTableWithGaps(table);
  const std::vector<bool> is_wild = WildRows(model, table);
  std::vector<int> kept = IndicesWhere(table.rows(), [&](int i) {
    return (keep_wild || !is_wild[i]) && !std::ranges::all_of(z[i], IsGap);
  });
  if (kept.empty()) kept = {0};
  WeightedRows rows{FillGaps(z.Rows(kept)), {}};
  WeightedMean own_weight;
  for (const int i : kept) own_weight.Add(table.weights[i], table.weights[i]);
  // Uneven weights are less evidence than even ones: they sum to Kish's effective size.
  for (const int i : kept) rows.weights.push_back(table.weights[i] / own_weight.value());
  return rows;
}

}  // namespace granular
