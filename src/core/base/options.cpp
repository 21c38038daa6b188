#include "core/base/options.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/base/grid.h"
#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"

namespace granular {
namespace {

constexpr int kPublishedSample = 4096;
constexpr double kSubtractiveRadius = 0.5;
constexpr int kLeastSample = 10;
constexpr int64_t kLargestSeed = (int64_t{1} << 53) - 1;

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

void ReadSampling(OptionReader& reader, Options& options) {
  reader.Columns("inputs", options.inputs);
  reader.Columns("ignore", options.ignore);
  reader.Columns("categorical", options.categorical);
  reader.Column("weight", options.weight);
  reader.Whole("seed", -kLargestSeed, kLargestSeed, options.seed);
  if (options.published) options.sample = kPublishedSample;
  reader.Whole("sample", kLeastSample, options.published ? kMaxPublishedRows : kMaxSampleRows,
               options.sample);
}

void ReadRuleCount(OptionReader& reader, Options& options) {
  reader.Whole("rules", 1, kMaxRules, options.rules);
  if (options.published || options.rules) options.max_rules = kMaxRules;
  reader.Whole("max_rules", 1, kMaxRules, options.max_rules);
  if (options.rules.value_or(1) > options.max_rules) {
    throw Error(Fault::kBadArgument, R"(option "rules" must not be above option "max_rules")",
                "Give only one of them.");
  }
}

Method ReadMethod(OptionReader& reader, Task task) {
  std::vector<Method> methods;
  std::vector<std::string_view> names;
  for (int index = 0; index < Count(NamesOf(Method())); ++index) {
    if (!Suits(static_cast<Method>(index), task)) continue;
    methods.push_back(static_cast<Method>(index));
    names.push_back(NamesOf(Method())[index]);
  }
  const Method method = methods[reader.Choice("method", names, 0)];
  const bool is_implied =
      task != Task::kClusters && reader.Has("coverage") && !reader.Has("method");
  return is_implied ? Method::kIt2Variation : method;
}

void ReadType2(OptionReader& reader, Options& options) {
  reader.Coverage("coverage", options.coverage);
  reader.Flag("footprint", options.footprint);
  reader.Whole("iterations", 0, kMaxIterations, options.iterations);
  reader.Number("secondary_sigma", kLeastSecondarySigma, 1, options.secondary_sigma);
}

void RefuseIgnoredByType2(OptionReader& reader, Task task, const Options& options) {
  const bool is_type2 = IsType2(options.method);
  const bool is_general =
      options.method == Method::kGt2Constant || options.method == Method::kGt2Scaled;
  reader.OnlyIf(task != Task::kClusters, {"coverage"}, "to fit_regressor and fit_classifier");
  reader.OnlyIf(is_type2, {"coverage", "footprint", "iterations"}, "to the type-2 methods");
  reader.OnlyIf(!options.published, {"coverage", "footprint"},
                R"(without "published": true, as a published model is not calibrated)");
  reader.OnlyIf(is_general, {"secondary_sigma"}, "to methods gt2_constant and gt2_scaled");
  reader.OnlyIf(options.published, {"iterations", "secondary_sigma"}, R"(with "published": true)");
  reader.OnlyIf(task == Task::kRegressor && !is_general, {"iterations"},
                "to fit_regressor with an it2 method");
  if (!is_type2) return;
  reader.OnlyIf(false, {"radius", "joint"}, "to method fggca");
  reader.OnlyIf(!options.published, {"max_rules"},
                "to method fggca, or without \"published\": true");
  reader.OnlyIf(!options.published || options.method != Method::kIt2TwoSampleSubtractive, {"rules"},
                "to methods that do not find the number of rules themselves");
}

void RefuseIgnored(OptionReader& reader, Task task, const Options& options) {
  const bool is_gravity = options.published && options.method == Method::kFggca;
  reader.OnlyIf(task == Task::kRegressor, {"target_scale"}, "to fit_regressor");
  reader.OnlyIf(task == Task::kClusters, {"clusters", "fuzzifier"}, "to fit_clusters");
  reader.OnlyIf(task != Task::kClusters, {"rules", "max_rules", "joint"},
                "to fit_regressor and fit_classifier");
  reader.OnlyIf(options.method == Method::kFcm, {"fuzzifier"}, R"(with "method": "fcm")");
  reader.OnlyIf(options.method != Method::kFcm, {"radius"}, "to methods fggca and subtractive");
  reader.OnlyIf(options.method == Method::kFggca, {"delta"}, "to method fggca");
  reader.OnlyIf(options.published || options.method == Method::kSubtractive,
                {"radius", "delta", "joint"}, "with \"published\": true");
  reader.OnlyIf(!options.published, {"weight"}, "without \"published\": true");
  reader.OnlyIf(!is_gravity, {"clusters", "rules"}, "without \"published\": true");
}

}  // namespace

Options ParseOptions(Task task, std::string_view json) {
  static constexpr std::array<std::string_view, 2> kScales = {"linear", "log"};
  OptionReader reader(json);
  Options options;
  reader.Flag("published", options.published);
  options.method = ReadMethod(reader, task);
  ReadSampling(reader, options);
  ReadRuleCount(reader, options);
  options.log_target = reader.Choice("target_scale", kScales, 0) == 1;
  reader.Whole("clusters", 1, kMaxClusters, options.clusters);
  reader.Number("fuzzifier", 1.01, 10, options.fuzzifier);
  if (options.method == Method::kSubtractive) options.radius = kSubtractiveRadius;
  reader.Number("radius", 1e-6, 1e6, options.radius);
  reader.Number("delta", 1e-6, 1e6, options.delta);
  reader.Flag("joint", options.joint);
  ReadType2(reader, options);
  options.given = reader.Finish();
  RefuseIgnoredByType2(reader, task, options);
  RefuseIgnored(reader, task, options);
  return options;
}

}  // namespace granular
