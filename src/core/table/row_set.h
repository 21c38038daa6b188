#pragma once

#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <span>
#include <vector>

namespace granular {

// A row as the sample keeps it, one word to a column: a number's bits, or the hash of a text or an
// array.
using Words = std::span<const uint64_t>;

// The same on every machine, since stored sketches depend on it.
uint64_t HashOfRow(Words words, uint64_t seed);

// Distinct rows, each with its number of copies, in flat memory.
class RowSet {
 public:
  struct Entry {
    uint64_t hash;
    int64_t copies;
    Words words;
  };

  RowSet(size_t columns, std::pmr::memory_resource* memory)
      : stride_(kHeader + columns), entries_(memory), slots_(memory) {}

  size_t size() const { return size_; }

  Entry operator[](size_t index) const {
    const uint64_t* entry = &entries_[index * stride_];
    return {entry[0], static_cast<int64_t>(entry[1]), {entry + kHeader, stride_ - kHeader}};
  }

  // True if the row is new. Memory grows by doubling, but not past `most_rows`.
  bool Add(const Entry& row, size_t most_rows);

  template <class Predicate>
  void RemoveIf(Predicate unwanted) {
    size_t kept = 0;
    for (size_t i = 0; i < size(); ++i) {
      if (unwanted((*this)[i])) continue;
      std::memmove(&entries_[kept++ * stride_], &entries_[i * stride_], stride_ * sizeof(uint64_t));
    }
    size_ = kept;
    entries_.resize(kept * stride_);
    slots_.clear();
  }

  void Reserve(size_t rows);

 private:
  static constexpr size_t kHeader = 2;

  // A slot is 0, or has 1 + an entry's index in these bits and some of its hash in the others, so
  // that a search seldom has to fetch an entry.
  static constexpr uint32_t kIndexBits = (1 << 23) - 1;

  static uint32_t TagOf(uint64_t hash) { return static_cast<uint32_t>(hash >> 32) & ~kIndexBits; }
  void Reindex(size_t slots);

  size_t stride_;
  size_t size_ = 0;
  std::pmr::vector<uint64_t> entries_;
  std::pmr::vector<uint32_t> slots_;  // open addressing by hash
};

}  // namespace granular
