#pragma once

#include <cmath>
#include <optional>

#include "core/base/grid.h"
#include "core/base/json.h"
#include "core/base/json_value.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"

// For the few files that parse options: it brings in all of nlohmann/json.
namespace granular {

inline constexpr int64_t kLargestSeed = (int64_t{1} << 53) - 1;

// Hands out the options one by one. Each getter does nothing if its option was not given.
class OptionReader {
 public:
  explicit OptionReader(std::string_view json)
      : given_(ParseJson(json, Fault::kBadArgument, "options")) {
    if (!given_.is_object()) {
      throw Error(Fault::kBadArgument, "options must be a JSON object",
                  "For example: '{\"max_rules\": 8}'.");
    }
  }

  void Flag(const char* name, bool& result) {
    if (const Json* value = Find(name)) {
      Expect(value->is_boolean(), name, "true or false");
      result = value->get<bool>();
    }
  }

  template <class T>
  void Whole(const char* name, int64_t low, int64_t high, T& result) {
    if (const Json* value = Find(name)) {
      const double number = value->is_number() ? value->get<double>() : NAN;
      Expect(number == std::floor(number) && number >= static_cast<double>(low) &&
                 number <= static_cast<double>(high),
             name, fmt::format("a whole number from {} to {}", low, high));
      result = static_cast<T>(number);
    }
  }

  void Number(const char* name, double low, double high, double& result) {
    if (const Json* value = Find(name)) {
      result = value->is_number() ? value->get<double>() : NAN;
      Expect(result >= low && result <= high, name,
             fmt::format("a number from {} to {}", low, high));
    }
  }

  void Column(const char* name, std::optional<std::string>& result) {
    if (const Json* value = Find(name)) {
      Expect(value->is_string(), name, "a column name");
      result = value->get<std::string>();
    }
  }

  template <class T>
  void Columns(const char* name, T& result) {
    if (const Json* value = Find(name)) {
      Expect(value->is_array() && std::ranges::all_of(*value, &Json::is_string) &&
                 Count(*value) <= kMaxInputs,
             name, fmt::format("an array of up to {} column names", kMaxInputs));
      result = value->get<std::vector<std::string>>();
    }
  }

  void Coverage(const char* name, double& result) {
    if (const Json* value = Find(name)) {
      result = value->is_number() ? value->get<double>() : NAN;
      Expect(result >= 0.5 && result < 1, name, "at least 0.5 and below 1",
             "Pass a share, such as 0.9.");
    }
  }

  bool Has(const char* name) const { return given_.contains(name); }

  // The index of the chosen name.
  int Choice(const char* name, std::span<const std::string_view> names, int fallback) {
    const Json* value = Find(name);
    if (value == nullptr) return fallback;
    const std::vector<std::string> known(names.begin(), names.end());
    const std::string chosen = value->is_string() ? value->get<std::string>() : "";
    const auto found = std::ranges::find(known, chosen);
    Expect(found != known.end(), name, "one of " + QuotedList(known), SpellingHint(chosen, known));
    return static_cast<int>(found - known.begin());
  }

  // Refuses these options unless the condition under which they have an effect holds.
  void OnlyIf(bool condition, std::initializer_list<const char*> names, std::string_view when) {
    for (const char* name : names) {
      if (condition || !given_.contains(name)) continue;
      throw Error(Fault::kBadArgument, fmt::format("option \"{}\" applies only {}", name, when),
                  "Remove the option.");
    }
  }

  // The options as given, once every one of them has been asked for.
  std::string Finish() const {
    for (const auto& item : given_.items()) {
      if (std::ranges::count(known_, item.key()) > 0) continue;
      throw Error(Fault::kBadArgument, fmt::format("unknown option {}", Quoted(item.key())),
                  SpellingHint(item.key(), known_));
    }
    return given_.dump();
  }

 private:
  const Json* Find(const char* name) {
    known_.emplace_back(name);
    if (!given_.contains(name)) return nullptr;
    // 8.0 and 8 are one option, and a trip through jsonb may turn one into the other.
    Json& value = given_[name];
    if (value.is_number_float()) {
      const double number = value.get<double>();
      if (number == std::floor(number) && std::abs(number) <= static_cast<double>(kLargestSeed)) {
        value = static_cast<int64_t>(number);
      }
    }
    return &value;
  }

  void Expect(bool condition, const char* name, std::string_view wanted, std::string hint = {}) {
    if (condition) return;
    throw Error(Fault::kBadArgument,
                fmt::format("option \"{}\" must be {}, not {}", name, wanted,
                            Prefix(given_[name].dump(), 60)),
                std::move(hint));
  }

  Json given_;
  std::vector<std::string> known_;
};

}  // namespace granular
