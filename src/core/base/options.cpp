#include "core/base/options.h"

#include "core/base/option_reader.h"

namespace granular {
namespace {

constexpr int kPublishedSample = 4096;
constexpr double kSubtractiveRadius = 0.5;
constexpr int kLeastSample = 10;
constexpr int kMostFolds = 20;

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
  reader.OnlyIf(task != Task::kClusters, {"rules", "max_rules", "joint", "folds"},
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
  reader.Whole("folds", 2, kMostFolds, options.folds);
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
