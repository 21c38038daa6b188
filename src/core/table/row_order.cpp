#include "core/table/row_order.h"

#include <cmath>
#include <tuple>

#include "core/base/cancel.h"

namespace granular {
namespace {

struct Key {
  uint64_t hash;
  int row;
};

// Sorts by hash. The hashes are uniform, so their top bits all but place them.
template <class Less>
void SortKeys(std::vector<Key>& keys, Less less) {
  const int shift = 64 - std::max<int>(std::bit_width(keys.size() / 2), 1);
  std::vector<int> ends(size_t{1} << (64 - shift));
  for (const Key& key : keys) ++ends[key.hash >> shift];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0);
  std::vector<Key> sorted(keys.size());
  for (const Key& key : keys) {
    PollCancel();
    sorted[ends[key.hash >> shift]++] = key;
  }
  int start = 0;
  for (const int end : ends) {
    PollCancel();
    std::sort(sorted.begin() + start, sorted.begin() + end, less);
    start = end;
  }
  keys = std::move(sorted);
}

bool CopiesAreFromAJoin(std::span<const SampledRow> rows, std::span<const int> columns) {
  const auto distinct = static_cast<double>(rows.size());
  const auto repeated = std::ranges::count_if(rows, [](auto& row) { return row.copies > 1; });
  if (distinct < 20 || static_cast<double>(repeated) < 0.1 * distinct) return false;
  double chance_twins = distinct;
  for (const int column : columns) {
    std::unordered_map<uint64_t, int64_t> counts;
    int64_t equal_pairs = 0;
    for (const SampledRow& row : rows) {
      PollCancel();
      equal_pairs += 2 * counts[row.words[column]]++ + 1;
    }
    chance_twins *= static_cast<double>(equal_pairs) / Square(distinct);
    if (chance_twins < 0.1) return true;
  }
  return false;
}

}  // namespace

std::vector<SampledRow> OrderRows(std::span<const SampledRow> rows, std::span<const int> columns,
                                  uint64_t seed, size_t capacity) {
  std::vector<Key> keys;
  keys.reserve(rows.size());
  std::vector<uint64_t> words(columns.size());
  for (int i = 0; i < Count(rows); ++i) {
    PollCancel();
    for (size_t j = 0; j < columns.size(); ++j) words[j] = rows[i].words[columns[j]];
    keys.push_back({Hash(AsBytes(Words(words)), ~seed), i});
  }
  // Equal rows are summed in an order that their values fix.
  SortKeys(keys, [&](const Key& a, const Key& b) {
    if (a.hash != b.hash) return a.hash < b.hash;
    return std::tie(rows[a.row].weight, rows[a.row].copies) <
           std::tie(rows[b.row].weight, rows[b.row].copies);
  });
  std::vector<SampledRow> distinct;
  std::vector<uint64_t> hashes;
  distinct.reserve(rows.size());
  double total_copies = 0;
  for (const Key& key : keys) {
    PollCancel();
    const SampledRow& row = rows[key.row];
    total_copies += row.copies;
    if (!hashes.empty() && hashes.back() == key.hash) {
      distinct.back().copies += row.copies;
      distinct.back().weight += row.weight;
    } else {
      distinct.push_back(row);
      hashes.push_back(key.hash);
    }
  }
  const double thinning = std::min(1.0, static_cast<double>(capacity) / total_copies);
  const auto copies_of = [&](const SampledRow& row) {
    return std::max<int64_t>(std::lround(row.copies * thinning), 1);
  };
  const auto is_single = [&](const SampledRow& row) { return row.copies < 1.5; };
  if (std::ranges::all_of(distinct, is_single) || CopiesAreFromAJoin(distinct, columns)) {
    return distinct;
  }

  keys.clear();
  for (int i = 0; i < Count(distinct); ++i) {
    const int64_t copies = copies_of(distinct[i]);
    distinct[i].weight /= static_cast<double>(copies);
    distinct[i].copies /= static_cast<double>(copies);
    for (int64_t copy = 1; copy <= copies; ++copy) keys.push_back({SplitMix(hashes[i], copy), i});
  }
  SortKeys(keys,
           [](auto& a, auto& b) { return std::tie(a.hash, a.row) < std::tie(b.hash, b.row); });
  std::vector<SampledRow> expanded;
  expanded.reserve(keys.size());
  for (const Key& key : keys) expanded.push_back(distinct[key.row]);
  return expanded;
}

}  // namespace granular
