#pragma once

#include <cstdint>
#include <functional>
#include <memory_resource>
#include <unordered_map>
#include <vector>

#include "core/table/row_set.h"
#include "core/table/wire.h"

namespace granular {

// Finds the rows that make up a visible share of those the sample turned away. The sample draws
// distinct rows, so it would miss a row of zeros that fills half the table as easily as any other.
//
// Counts come from a count-min sketch, which is a sum and so does not depend on row order. The row
// itself is the Boyer-Moore majority of its bucket, and is reported only where it clearly dominates
// the bucket, so that no order could have elected another.
class FrequentRows {
 public:
  explicit FrequentRows(std::pmr::memory_resource* memory)
      : counts_(memory), votes_(memory), rows_(memory) {}

  // True if the row's words were stored, so that the caller has to keep their texts.
  bool Add(const RowSet::Entry& row);
  void Merge(const FrequentRows& other);

  // A row with this many copies is frequent.
  int64_t Threshold() const;
  std::vector<RowSet::Entry> Frequent() const;

  // Every row that is or may yet become frequent.
  std::vector<Words> Candidates() const;

  int64_t total() const { return total_; }

  // The caller writes and reads the rows themselves.
  void Save(WireWriter& writer, const std::function<void(Words)>& put_row) const;
  void Load(WireReader& reader, const std::function<RowSet::Entry()>& get_row);

 private:
  static constexpr size_t kBuckets = 2048;
  static constexpr size_t kTables = 3;

  struct Vote {
    uint64_t hash = 0;
    int64_t lead = 0;
  };

  static size_t Bucket(uint64_t hash, size_t table) {
    return table * kBuckets + (hash >> (11 * table)) % kBuckets;
  }
  void Allocate();
  // Only such a leader's words are kept. It can lead a union so clearly only if it leads one of the
  // parts so clearly, and so they are at hand whenever they are needed.
  bool HasClearLeader(size_t bucket) const { return 8 * votes_[bucket].lead > counts_[bucket]; }
  bool Elect(size_t bucket, Vote theirs, int64_t count, Words words);

  int64_t total_ = 0;
  std::pmr::vector<int64_t> counts_;
  std::pmr::vector<Vote> votes_;
  std::pmr::unordered_map<size_t, std::pmr::vector<uint64_t>> rows_;  // by bucket
};

}  // namespace granular
