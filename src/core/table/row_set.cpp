#include "core/table/row_set.h"

#include <algorithm>
#include <bit>

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/table/wire.h"

namespace granular {

uint64_t HashOfRow(Words words, uint64_t seed) {
  if constexpr (std::endian::native == std::endian::little) return Hash(AsBytes(words), seed);
  WireWriter bytes;
  for (const uint64_t word : words) bytes.PutWord(word);
  return Hash(bytes.written(), seed);
}

void RowSet::Reserve(size_t rows) {
  entries_.reserve(rows * stride_);
  if (2 * rows >= slots_.size()) Reindex(std::bit_ceil(2 * std::max(rows, size()) + 2));
}

bool RowSet::Add(const Entry& row, size_t most_rows) {
  const size_t rows = size();
  if (2 * rows >= slots_.size()) Reindex(std::bit_ceil(3 * rows + 4));
  const size_t mask = slots_.size() - 1;
  size_t slot = row.hash & mask;
  for (; slots_[slot] != 0; slot = (slot + 1) & mask) {
    if ((slots_[slot] & ~kIndexBits) != TagOf(row.hash)) continue;
    uint64_t* entry = &entries_[((slots_[slot] & kIndexBits) - 1) * stride_];
    if (entry[0] == row.hash && std::equal(row.words.begin(), row.words.end(), entry + kHeader)) {
      entry[1] += row.copies;
      return false;
    }
  }
  if (entries_.size() == entries_.capacity()) {
    GRANULAR_CHECK(std::max(most_rows, rows) < kIndexBits);
    entries_.reserve(std::max(std::min(2 * rows, most_rows), rows + 1) * stride_);
  }
  entries_.push_back(row.hash);
  entries_.push_back(row.copies);
  entries_.insert(entries_.end(), row.words.begin(), row.words.end());
  slots_[slot] = TagOf(row.hash) | static_cast<uint32_t>(++size_);
  return true;
}

void RowSet::Reindex(size_t slots) {
  slots_.assign(slots, 0);
  const size_t rows = size();
  for (size_t i = 0; i < rows; ++i) {
    const uint64_t hash = entries_[i * stride_];
    size_t slot = hash & (slots - 1);
    while (slots_[slot] != 0) slot = (slot + 1) & (slots - 1);
    slots_[slot] = TagOf(hash) | static_cast<uint32_t>(i + 1);
  }
}

}  // namespace granular
