#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace granular {

enum class Task { kRegressor, kClassifier };

inline std::span<const std::string_view> NamesOf(Task /*task*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"regressor", "classifier"};
  return kNames;
}

enum class Method { kFggca };

inline std::span<const std::string_view> NamesOf(Method /*method*/) {
  static constexpr std::array<std::string_view, 1> kNames = {"fggca"};
  return kNames;
}

// docs/options.md gives the meaning and range of each.
struct Options {
  std::optional<std::vector<std::string>> inputs;
  std::vector<std::string> ignore;
  std::vector<std::string> categorical;
  std::optional<std::string> weight;
  int64_t seed = 0;
  int sample = 65536;
  std::optional<int> rules;
  int max_rules = 32;
  bool log_target = false;

  Method method = Method::kFggca;
  bool published = false;
  double radius = 1;
  double delta = 1;
  bool joint = true;

  std::string given = "{}";  // as JSON
};

// Refuses an unknown option, a bad value, and an option that the task or method would ignore.
Options ParseOptions(Task task, std::string_view json);

}  // namespace granular
