#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/grid.h"
#include "core/base/json.h"
#include "core/base/statistics.h"

namespace granular {

// A place in a document that is being read or written. A type describes its format once, in
//   void Transfer(Archive&, T&)
// which then serves both directions and both encodings, and makes its own checks. An enum
// describes its format with NamesOf(T), the list of its names.
class Archive {
 public:
  // JSON is what users see. CBOR is only ever read back from storage, so it is trusted.
  enum class Encoding { kJson, kCbor };

  template <class T>
  static std::string Write(const T& value, Encoding encoding) {
    // Transfer takes a mutable reference because it also reads; writing changes nothing.
    return WriteDocument([&](Archive& root) { root.Value(const_cast<T&>(value)); }, encoding);
  }

  // `subject` names the document in errors.
  template <class T>
  static T Read(std::string_view bytes, Encoding encoding, std::string_view subject) {
    T value;
    ReadDocument(bytes, encoding, subject, [&](Archive& root) { root.Value(value); });
    return value;
  }

  bool reading() const { return reading_; }
  bool Has(std::string_view key) const;

  template <class T>
  void Field(std::string_view key, T& value) {
    Member(key).Value(value);
  }

  template <class T>
  void Field(std::string_view key, std::optional<T>& value) {
    if (reading_ && Has(key)) value.emplace();
    if (value) Field(key, *value);
  }

  // A field that is left out when it equals its default.
  template <class T>
  void Optional(std::string_view key, T& value, const std::type_identity_t<T>& fallback = {}) {
    if (reading_ ? Has(key) : !(value == fallback)) {
      Field(key, value);
    } else if (reading_) {
      value = fallback;
    }
  }

  template <class T>
  void Optional(std::string_view key, std::vector<T>& values) {
    if (reading_ ? Has(key) : !values.empty()) Field(key, values);
  }

  // A field that holds JSON text, kept as an object in the document.
  void Embedded(std::string_view key, std::string& json);

  void Require(bool condition, std::string_view key, std::string_view problem) const {
    if (!condition) Fail(key, problem);
  }
  void RequireDistinct(std::string_view key, std::span<const std::string> names) const;
  [[noreturn]] void Fail(std::string_view key, std::string_view problem) const;

 private:
  using Visitor = std::function<void(Archive&)>;

  static std::string WriteDocument(const Visitor& visit, Encoding encoding);
  static void ReadDocument(std::string_view bytes, Encoding encoding, std::string_view subject,
                           const Visitor& visit);

  Archive(Json& node, bool reading, const Archive* parent, std::string_view key, int index = -1)
      : node_(node), reading_(reading), parent_(parent), key_(key), index_(index) {}

  void Value(bool& value);
  void Value(int& value);
  void Value(int64_t& value);
  void Value(double& value);
  void Value(std::string& value);
  void Value(Range& value);

  template <class T>
  void Value(std::vector<T>& values) {
    // Grown one by one, so that a long list of wrong things fails before it takes memory.
    const int size = BeginArray(Count(values));
    for (int i = 0; i < size; ++i) Element(i).Value(reading_ ? values.emplace_back() : values[i]);
  }

  template <class T>
  void Value(std::map<std::string, T>& values) {
    for (const std::string& key : BeginObject()) values[key];
    for (auto& [key, value] : values) Field(key, value);
  }

  template <class T>
  void Value(T& value) {
    if constexpr (std::is_enum_v<T>) {
      const int index = Choice(static_cast<int>(value), NamesOf(value));
      if (reading_) value = static_cast<T>(index);
    } else {
      ExpectObject();
      Transfer(*this, value);
      RefuseUnknownKeys();
    }
  }

  Archive Member(std::string_view key);
  Archive Element(int index);
  int BeginArray(int size);
  std::vector<std::string> BeginObject();
  void ExpectObject();
  void RefuseUnknownKeys() const;
  int Choice(int index, std::span<const std::string_view> names);
  std::string Path(std::string_view key) const;

  Json& node_;
  bool reading_;
  const Archive* parent_;
  std::string_view key_;  // at the root, the subject
  int index_;
  std::vector<std::string_view> visited_;
};

// The error for a document whose parts do not fit together.
[[noreturn]] void FailDocument(std::string_view subject, std::string_view problem);

}  // namespace granular
