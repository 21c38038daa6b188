#include "core/table/frequent_rows.h"

#include <algorithm>

namespace granular {

void FrequentRows::Allocate() {
  counts_.resize(kTables * kBuckets);
  votes_.resize(kBuckets);
}

bool FrequentRows::Add(const RowSet::Entry& row) {
  if (total_ == 0) Allocate();
  total_ += row.copies;
  for (size_t table = 0; table < kTables; ++table) counts_[Bucket(row.hash, table)] += row.copies;
  return Elect(row.hash, row.copies, row.words);
}

bool FrequentRows::Elect(uint64_t hash, int64_t votes, Words words) {
  Vote& vote = votes_[Bucket(hash, 0)];
  const int64_t lead = vote.hash == hash ? vote.lead + votes : vote.lead - votes;
  vote.hash = lead < 0 ? hash : vote.hash;
  vote.lead = std::abs(lead);
  // Most rows lead their bucket once and never return; they are not worth copying.
  if (vote.lead < 2 || vote.hash != hash || vote.stored_hash == hash || words.empty()) return false;
  rows_[Bucket(hash, 0)].assign(words.begin(), words.end());
  vote.stored_hash = hash;
  return true;
}

void FrequentRows::Merge(const FrequentRows& other) {
  if (other.total_ == 0) return;
  Allocate();
  total_ += other.total_;
  for (size_t i = 0; i < counts_.size(); ++i) counts_[i] += other.counts_[i];
  for (size_t bucket = 0; bucket < kBuckets; ++bucket) {
    const Vote& vote = other.votes_[bucket];
    if (vote.lead == 0) continue;
    Elect(vote.hash, vote.lead, vote.stored_hash == vote.hash ? other.rows_.at(bucket) : Words());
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
    if (vote.lead == 0 || vote.stored_hash != vote.hash) continue;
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

void FrequentRows::Save(ByteWriter& writer) const {
  writer.Put(total_);
  writer.PutAll(counts_);
  writer.PutAll(votes_);
  writer.Put(rows_.size());
  for (const auto& [bucket, words] : rows_) {
    writer.Put(bucket);
    writer.PutAll(words);
  }
}

void FrequentRows::Load(ByteReader& reader) {
  total_ = reader.Get<int64_t>();
  reader.GetAll(counts_);
  reader.GetAll(votes_);
  for (auto left = reader.Get<size_t>(); left > 0; --left)
    reader.GetAll(rows_[reader.Get<size_t>()]);
}

}  // namespace granular
