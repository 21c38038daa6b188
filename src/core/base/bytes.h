#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/hash.h"

namespace granular {

// Flat bytes in the machine's own order, for state that passes between a query's processes.
class ByteWriter {
 public:
  template <class T>
  void Put(const T& value) {
    bytes_ += AsBytes(std::span(&value, 1));
  }

  template <class Container>
  void PutAll(const Container& values) {
    Put(values.size());
    bytes_ += AsBytes(std::span(values.data(), values.size()));
  }

  std::string Take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T Get() {
    T value;
    Copy(&value, sizeof value);
    return value;
  }

  template <class Container>
  void GetAll(Container& values) {
    const auto size = Get<size_t>();
    GRANULAR_CHECK(size <= rest_.size() / sizeof values[0]);
    values.resize(size);
    if (size > 0) Copy(values.data(), size * sizeof values[0]);
  }

 private:
  void Copy(void* to, size_t size) {
    GRANULAR_CHECK(size <= rest_.size());
    std::memcpy(to, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
};

}  // namespace granular
