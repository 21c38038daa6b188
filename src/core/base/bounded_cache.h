#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>

namespace granular {

// A cache by byte strings that starts afresh when it is full, and finds the same key twice in a row
// at the cost of one comparison. A value stays valid until the next Insert or Clear.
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
    return last_ == nullptr ? nullptr : &last_->second;
  }

  Value& Insert(std::string_view key, Value value, size_t bytes) {
    bytes += key.size();
    if (bytes_ + bytes > most_bytes_) Clear();
    last_ = &*entries_.insert_or_assign(std::string(key), std::move(value)).first;
    bytes_ += bytes;
    return last_->second;
  }

  void Clear() {
    entries_.clear();
    last_ = nullptr;
    bytes_ = 0;
  }

 private:
  struct KeyHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };
  using Entries = std::unordered_map<std::string, Value, KeyHash, std::equal_to<>>;

  size_t most_bytes_;
  size_t bytes_ = 0;
  Entries entries_;
  typename Entries::value_type* last_ = nullptr;
};

}  // namespace granular
