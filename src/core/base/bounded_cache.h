#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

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
    if (last_ == entries_.end() || last_->first != key) last_ = entries_.find(key);
    return last_ == entries_.end() ? nullptr : &last_->second;
  }

  Value& Insert(std::string_view key, Value value, size_t bytes) {
    bytes += key.size();
    if (bytes_ + bytes > most_bytes_) Clear();
    last_ = entries_.insert_or_assign(std::string(key), std::move(value)).first;
    bytes_ += bytes;
    return last_->second;
  }

  void Clear() {
    entries_.clear();
    last_ = entries_.end();
    bytes_ = 0;
  }

 private:
  using Entries = std::map<std::string, Value, std::less<>>;

  size_t most_bytes_;
  size_t bytes_ = 0;
  Entries entries_;
  typename Entries::iterator last_ = entries_.end();
};

}  // namespace granular
