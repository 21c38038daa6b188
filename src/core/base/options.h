#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace granular {

enum class Task { kRegressor, kClassifier, kClusters, kEvolving };

inline std::span<const std::string_view> NamesOf(Task /*task*/) {
  static constexpr std::array<std::string_view, 4> kNames = {"regressor", "classifier", "clusters",
                                                             "evolving"};
  return kNames;
}

enum class Method {
  kFggca,
  kFcm,
  kSubtractive,
  kIt2Variation,
  kIt2Justifiable,
  kIt2TwoSampleSubtractive,
  kIt2TwoSampleFcm,
  kGt2Constant,
  kGt2Scaled,
};

inline std::span<const std::string_view> NamesOf(Method /*method*/) {
  static constexpr std::array<std::string_view, 9> kNames = {"fggca",
                                                             "fcm",
                                                             "subtractive",
                                                             "it2_variation",
                                                             "it2_justifiable",
                                                             "it2_two_sample_subtractive",
                                                             "it2_two_sample_fcm",
                                                             "gt2_constant",
                                                             "gt2_scaled"};
  return kNames;
}

constexpr bool IsType2(Method method) {
  return method >= Method::kIt2Variation && method <= Method::kGt2Scaled;
}

inline constexpr double kUsualCoverage = 0.9;
inline constexpr double kUsualSecondarySigma = 0.1;
inline constexpr double kLeastSecondarySigma = 0.001;

constexpr bool Suits(Method method, Task task) {
  return method == Method::kFggca || IsType2(method) != (task == Task::kClusters);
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
  std::optional<int> folds;
  std::optional<int> clusters;

  Method method = Method::kFggca;
  bool published = false;
  double radius = 1;
  double delta = 1;
  bool joint = true;
  double fuzzifier = 2;

  double coverage = kUsualCoverage;
  bool footprint = true;
  std::optional<int> iterations;
  double secondary_sigma = kUsualSecondarySigma;

  std::string given = "{}";  // as JSON
};

// Refuses an unknown option, a bad value, and an option that the task or method would ignore.
Options ParseOptions(Task task, std::string_view json);

}  // namespace granular
