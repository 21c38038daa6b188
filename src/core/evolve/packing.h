#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/grid.h"

namespace granular {

// A compact stand-in for Archive, for state that is rewritten often: the same Transfer function
// serves both. Fields have no names, counts take as few bytes as they need, and numbers are IEEE
// doubles with the low byte first. Nothing that is read is trusted.
class Packing {
 public:
  // Both begin with the version.
  Packing();
  explicit Packing(std::string_view bytes);

  bool reading() const { return reading_; }
  int version() const { return version_; }

  template <class T>
  void Field(std::string_view key, T& value) {
    key_ = key;
    Value(value);
  }

  template <class T>
  void Field(std::string_view key, std::optional<T>& value) {
    int count = value ? 1 : 0;
    Field(key, count);
    Require(count <= 1, key, "must be there once or not at all");
    if (reading_ && count == 1) value.emplace();
    if (value) Value(*value);
  }

  template <class T>
  void Optional(std::string_view key, T& value) {
    Field(key, value);
  }

  void Require(bool condition, std::string_view key, std::string_view problem) const {
    if (!condition) Fail(key, problem);
  }
  void RequireEnd() const { Require(rest_.empty(), key_, "is followed by stray bytes"); }

  std::string Take() { return std::move(bytes_); }

 private:
  static constexpr int kNewestVersion = 2;

  void Value(int& value);
  void Value(int64_t& value);
  void Value(double& value) { Numbers({&value, 1}); }
  void Value(std::string& value);
  void Value(std::vector<double>& values);

  template <class T>
  void Value(std::vector<T>& values) {
    const int size = Length(values.size(), 1);
    if (reading_) values.assign(size, T());
    for (T& value : values) Value(value);
  }

  template <class T>
  void Value(T& value) {
    Transfer(*this, value);
  }

  // Of a list whose items each take at least `item_bytes`.
  int Length(size_t length, size_t item_bytes);
  void Numbers(std::span<double> values);
  std::string_view Next(size_t count);
  [[noreturn]] static void Fail(std::string_view key, std::string_view problem);

  bool reading_ = false;
  int version_ = kNewestVersion;
  std::string_view rest_;
  std::string bytes_;
  std::string_view key_;
};

}  // namespace granular
