#include "core/table/frequent_rows.h"

#include <algorithm>

#include "core/base/limits.h"

namespace granular {

void FrequentRows::Allocate() {
  counts_.resize(kTables * kBuckets);
  votes_.resize(kBuckets);
}

bool FrequentRows::Add(const RowSet::Entry& row) {
  if (total_ == 0) Allocate();
  total_ += row.copies;
  for (size_t table = 1; table < kTables; ++table) counts_[Bucket(row.hash, table)] += row.copies;
  return Elect(Bucket(row.hash, 0), {row.hash, row.copies}, row.copies, row.words);
}

// Joins `count` rows, whose vote is `theirs`, to a bucket of the first table.
bool FrequentRows::Elect(size_t bucket, Vote theirs, int64_t count, Words words) {
  const bool was_clear = HasClearLeader(bucket);
  Vote& vote = votes_[bucket];
  const int64_t lead = vote.lead + (vote.hash == theirs.hash ? theirs.lead : -theirs.lead);
  // With no branch, since among distinct rows the leader changes every second time.
  vote.hash ^= (vote.hash ^ theirs.hash) & static_cast<uint64_t>(lead >> 63);
  vote.lead = std::abs(lead);
  counts_[bucket] += count;
  if (!HasClearLeader(bucket)) {
    if (was_clear) rows_.erase(bucket);
    return false;
  }
  if (was_clear && lead > 0) return false;
  rows_[bucket].assign(words.begin(), words.end());
  return true;
}

void FrequentRows::Merge(const FrequentRows& other) {
  if (other.total_ == 0) return;
  Allocate();
  total_ += other.total_;
  for (size_t i = kBuckets; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
  for (size_t bucket = 0; bucket < kBuckets; ++bucket) {
    Elect(bucket, other.votes_[bucket], other.counts_[bucket],
          other.HasClearLeader(bucket) ? other.rows_.at(bucket) : Words());
  }
}

int64_t FrequentRows::Threshold() const {
  // Eight times what a bucket holds by chance.
  return std::max<int64_t>(32, 8 * total_ / static_cast<int64_t>(kBuckets));
}

std::vector<RowSet::Entry> FrequentRows::Frequent() const {
  std::vector<RowSet::Entry> frequent;
  for (size_t bucket = 0; bucket < votes_.size(); ++bucket) {
    const Vote& vote = votes_[bucket];
    int64_t copies = counts_[bucket];
    for (size_t table = 1; table < kTables; ++table) {
      copies = std::min(copies, counts_[Bucket(vote.hash, table)]);
    }
    if (copies < Threshold() || 8 * copies < 7 * counts_[bucket]) continue;
    if (!HasClearLeader(bucket)) continue;
    const int64_t by_chance = (total_ - copies) / static_cast<int64_t>(kBuckets);
    frequent.push_back({vote.hash, copies - by_chance, rows_.at(bucket)});
  }
  return frequent;
}

std::vector<Words> FrequentRows::Candidates() const {
  std::vector<Words> candidates;
  candidates.reserve(rows_.size());
  for (const auto& [bucket, words] : rows_) candidates.emplace_back(words);
  return candidates;
}

void FrequentRows::Save(WireWriter& writer, const std::function<void(Words)>& put_row) const {
  writer.PutCount(total_);
  for (const int64_t count : counts_) writer.PutCount(count);
  for (size_t bucket = 0; bucket < votes_.size(); ++bucket) {
    writer.PutCount(votes_[bucket].lead);
    if (HasClearLeader(bucket)) {
      put_row(rows_.at(bucket));
    } else if (votes_[bucket].lead > 0) {
      writer.PutWord(votes_[bucket].hash);
    }
  }
}

void FrequentRows::Load(WireReader& reader, const std::function<RowSet::Entry()>& get_row) {
  total_ = reader.GetCount(0, kMaxCount, "the number of rows turned away");
  if (total_ == 0) return;
  Allocate();
  for (size_t table = 0; table < kTables; ++table) {
    int64_t left = total_;
    for (int64_t& count : std::span(counts_).subspan(table * kBuckets, kBuckets)) {
      count = reader.GetCount(0, left, "a count of rows turned away");
      left -= count;
    }
    RequireOfSketch(left == 0, "the counts of the rows turned away do not add up");
  }
  for (size_t bucket = 0; bucket < kBuckets; ++bucket) {
    Vote& vote = votes_[bucket];
    vote.lead = reader.GetCount(0, counts_[bucket], "a row's lead");
    if (vote.lead == 0) continue;
    if (HasClearLeader(bucket)) {
      const RowSet::Entry row = get_row();
      vote.hash = row.hash;
      rows_[bucket].assign(row.words.begin(), row.words.end());
    } else {
      vote.hash = reader.GetWord();
    }
    RequireOfSketch(Bucket(vote.hash, 0) == bucket, "a frequent row is in the wrong bucket");
  }
}

}  // namespace granular
