#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace granular {

enum class Task { kRegressor, kClassifier, kClusters };

inline std::span<const std::string_view> NamesOf(Task /*task*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"regressor", "classifier", "clusters"};
  return kNames;
}

enum class Method { kFggca, kFcm, kSubtractive };

inline std::span<const std::string_view> NamesOf(Method /*method*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"fggca", "fcm", "subtractive"};
  return kNames;
}

constexpr bool Suits(Method method, Task task) {
  return method == Method::kFggca || task == Task::kClusters;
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
  std::optional<int> clusters;

  Method method = Method::kFggca;
  bool published = false;
  double radius = 1;
  double delta = 1;
  bool joint = true;
  double fuzzifier = 2;

  std::string given = "{}";  // as JSON
};

// Refuses an unknown option, a bad value, and an option that the task or method would ignore.
Options ParseOptions(Task task, std::string_view json);

}  // namespace granular
