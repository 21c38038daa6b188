#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>

namespace granular {

// A cache by byte strings that drops entries at random when it is full, and finds the same key
// twice in a row at the cost of one comparison. A value stays valid until the next Insert or Clear.
template <class Value>
class BoundedCache {
 public:
  explicit BoundedCache(size_t most_bytes) : most_bytes_(most_bytes) {}
  BoundedCache(const BoundedCache&) = delete;
  BoundedCache& operator=(const BoundedCache&) = delete;

  Value* Find(std::string_view key) {
    if (last_ == nullptr || last_->first != key) {
      const auto found = entries_.find(key);
      last_ = found == entries_.end() ? nullptr : &*found;
    }
    return last_ == nullptr ? nullptr : &last_->second.value;
  }

  Value& Insert(std::string_view key, Value value, size_t bytes) {
    bytes += key.size();
    last_ = nullptr;
    if (const auto old = entries_.find(key); old != entries_.end()) Drop(old);
    while (bytes_ + bytes > most_bytes_ && !entries_.empty()) DropAny();
    last_ = &*entries_.emplace(std::string(key), Entry{std::move(value), bytes}).first;
    bytes_ += bytes;
    return last_->second.value;
  }

  size_t bytes() const { return bytes_; }

  void Clear() {
    entries_.clear();
    last_ = nullptr;
    bytes_ = 0;
  }

 private:
  struct KeyHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };
  struct Entry {
    Value value;
    size_t bytes;
  };
  using Entries = std::unordered_map<std::string, Entry, KeyHash, std::equal_to<>>;

  void Drop(typename Entries::iterator entry) {
    bytes_ -= entry->second.bytes;
    entries_.erase(entry);
  }

  // Dropping the oldest, or all, would never find a key again when too many come round in turn.
  void DropAny() {
    do {
      hand_ = (hand_ + 1) % entries_.bucket_count();
    } while (entries_.begin(hand_) == entries_.end(hand_));
    Drop(entries_.find(entries_.begin(hand_)->first));
  }

  size_t most_bytes_;
  size_t bytes_ = 0;
  size_t hand_ = 0;
  Entries entries_;
  typename Entries::value_type* last_ = nullptr;
};

}  // namespace granular
