#include "core/model/consistency.h"

#include <unordered_set>

#include "core/base/archive.h"
#include "core/base/spelling.h"
#include "core/fuzzy/memberships.h"
#include "core/model/background.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

template <class... Values>
void Require(bool condition, fmt::format_string<Values...> problem, Values&&... values) {
  if (!condition) FailDocument("model", fmt::format(problem, std::forward<Values>(values)...));
}

void CheckInputs(const Model& model) {
  int count = 0;
  std::unordered_set<std::string_view> names;
  for (const Input& input : model.inputs) {
    count += std::max(input.length, 1);
    Require(count <= kMaxInputs, "it has more than {} inputs", kMaxInputs);
    Require(names.insert(input.name).second, "two inputs are named {}", Quoted(input.name));
  }
  Require(Count(model.features) <= kMaxFeatures, "it has more than {} features", kMaxFeatures);
  for (int j = 0; j < Count(model.features); ++j) {
    const Feature& feature = model.features[j];
    const std::string_view problem = FeatureProblem(feature, model.inputs);
    Require(problem.empty(), "\"features[{}]\" {}", j, problem);
    Require(!feature.log_shift || model.has_clusters(),
            "\"features[{}].log_shift\" applies only to clusters", j);
  }
  const Encoder checks_the_levels(model.inputs, model.features);
}

void CheckConditions(const Model& model, std::span<const Condition> conditions) {
  for (const Condition& condition : conditions) {
    Feature subject;
    subject.input = condition.input;
    subject.element = condition.element;
    subject.kind = FeatureKind::kMissing;
    if (condition.range) subject.kind = FeatureKind::kNumber;
    if (!condition.one_of.empty() || !condition.none_of.empty())
      subject.kind = FeatureKind::kLevels;
    const std::string_view problem = FeatureProblem(subject, model.inputs);
    Require(problem.empty(), "a condition in \"description\" {}", problem);
  }
}

void CheckClusterPortraits(const Model& model) {
  const std::vector<ClusterPortrait>& portraits = model.description->clusters;
  Require(portraits.size() == (model.has_clusters() ? ClusterIds(model.rules).size() : 0),
          "\"description.clusters\" must have an entry for each cluster");
  for (const ClusterPortrait& portrait : portraits) {
    CheckConditions(model, portrait.traits);
    for (const Typical& typical : portrait.center) {
      Feature subject;
      subject.input = typical.input;
      subject.element = typical.element;
      subject.kind = typical.level ? FeatureKind::kLevels : FeatureKind::kMissing;
      if (typical.number) subject.kind = FeatureKind::kNumber;
      const std::string_view problem = FeatureProblem(subject, model.inputs);
      Require(problem.empty(), "a center in \"description\" {}", problem);
    }
  }
}

void CheckPortrait(const Model& model, const Portrait& portrait) {
  CheckConditions(model, portrait.conditions);
  for (const Slope& slope : portrait.slopes) {
    Require(slope.feature < Count(model.features), "a slope in \"description\" names no feature");
  }
  Require(portrait.label_shares.size() == model.target.labels.size(),
          "a portrait in \"description\" must have a share for each label");
}

void CheckType2Rule(const Model& model, int r) {
  const Type2Rule& rule = model.type2->base.rules[r];
  const size_t features = model.features.size();
  const std::string name = fmt::format("\"type2.rules[{}]\"", r);
  Require(rule.terms.empty() || rule.terms.back().feature < Count(model.features),
          "a term of {} names no feature", name);
  Require(rule.label.has_value() == model.target.has_labels(),
          "{} must have a label in a classifier, and only there", name);
  Require(rule.label.value_or(-1) < Count(model.target.labels),
          "the label of {} must be an index into the target's labels", name);
  for (const size_t size : {rule.slopes.size(), rule.spreads.size()}) {
    Require(size == 0 || size == features,
            "the slopes and spreads of {} must have length {}, one for each feature", name,
            features);
  }
  Require(!model.has_widths() ||
              (rule.intercept.Contains(0) && rule.slopes.empty() && rule.spreads.empty()),
          "{} gives offsets from the estimate, so it must have no slopes or spreads, and an "
          "intercept that contains 0",
          name);
}

void CheckType2(const Model& model) {
  const Type2& type2 = *model.type2;
  Require(!model.has_clusters(), "\"type2\" applies only to regressors and classifiers");
  std::unordered_set<int> with_terms;
  for (int r = 0; r < model.type2_rules(); ++r) {
    CheckType2Rule(model, r);
    for (const Type2Term& term : type2.base.rules[r].terms) with_terms.insert(term.feature);
  }
  Require(model.type2_rules() <= MostType2Rules(Count(with_terms)),
          "its type-2 rules times the features that they use are more than {}", kMaxType2Terms);
  Require(!type2.non_negative || model.task == Task::kRegressor,
          "\"type2.non_negative\" needs a regressor");
  const Widths& widths = type2.widths;
  Require(model.has_widths() || widths == Widths(),
          "\"type2.widths\" needs a calibrated regressor");
  const size_t features = model.features.size();
  Require(widths.slopes.empty() || widths.slopes.size() == features + 1,
          "\"type2.widths.slopes\" must have an entry for each feature, and one for the estimate");
  for (const size_t size : {widths.seen.size(), widths.doubts.size()}) {
    Require(size == 0 || size == features,
            "\"seen\" and \"doubts\" in \"type2.widths\" must have an entry for each feature");
  }
}

}  // namespace

void CheckRules(const Model& model) {
  CheckInputs(model);
  Require(model.target.has_labels() == (model.task == Task::kClassifier),
          "the target must be of kind \"category\" in a classifier, and only there");
  Require(Suits(model.method, model.task), "its method does not suit its task");
  Require(model.type2 || !IsType2(model.method), "a type-2 method needs \"type2\"");
  if (model.type2) CheckType2(model);
  if (model.type2 && !model.is_calibrated()) return;
  Require(!model.rules.empty() && Count(model.rules) <= kMaxRules, "it must have 1 to {} rules",
          kMaxRules);
  const int features = Count(model.features);
  const int outputs = model.outputs();
  Require(ParameterCount(Count(model.rules), features, outputs) <= kMaxParameters,
          "it has more than {} parameters", kMaxParameters);
  for (int r = 0; r < Count(model.rules); ++r) {
    const Rule& rule = model.rules[r];
    Require(rule.terms.empty() || rule.terms.back().feature < features,
            "a term of \"rules[{}]\" names no feature", r);
    Require((rule.cluster > 0) == model.has_clusters(),
            "\"rules[{}].cluster\" must be 1 or more in a cluster model, and only there", r);
    Require(Count(rule.lines) == outputs, "\"rules[{}].lines\" must have length {}", r, outputs);
    for (const Line& line : rule.lines) {
      Require(line.slopes.empty() || Count(line.slopes) == features,
              "the slopes of \"rules[{}]\" must have length {}, one for each feature", r, features);
    }
  }
}

void CheckObservations(const Model& model) {
  if (model.description) {
    Require(model.description->portraits.size() == model.rules.size(),
            "\"description\" must have a portrait for each rule");
    for (const Portrait& portrait : model.description->portraits) CheckPortrait(model, portrait);
    Require(Count(model.description->type2_portraits) == model.type2_rules(),
            "\"description\" must have a portrait for each type-2 rule");
    for (const Portrait& portrait : model.description->type2_portraits)
      CheckPortrait(model, portrait);
    CheckClusterPortraits(model);
  }
  Require(!model.novelty || model.novelty->stretch.size() == model.features.size(),
          "\"novelty.stretch\" must have an entry for each feature");
  Require(Count(model.background) <= kMostBackgroundRows, "\"background\" has more than {} rows",
          kMostBackgroundRows);
  for (const std::vector<double>& row : model.background) {
    Require(row.size() == model.features.size(),
            "each row of \"background\" must have an entry for each feature");
  }
  if (!model.training) return;
  try {
    ParseOptions(model.task, model.training->options);
  } catch (const Error& error) {
    if (error.fault() != Fault::kBadArgument) throw;
    FailDocument("model", fmt::format("in \"training.options\", {}", error.what()));
  }
}

}  // namespace granular
