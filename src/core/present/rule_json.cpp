#include "core/present/rule_json.h"

#include <nlohmann/json.hpp>

#include "core/base/cancel.h"
#include "core/base/json.h"

namespace granular {
namespace {

Json FeatureJson(const Model& model, const Feature& feature) {
  PollCancel();
  Json json = {{"input", model.NameOf(feature)}};
  if (feature.kind == FeatureKind::kLevels) json["levels"] = feature.levels;
  if (feature.kind == FeatureKind::kMissing) json["missing"] = true;
  if (feature.log_shift) json["log_shift"] = *feature.log_shift;
  return json;
}

Json PrintedJson(const Model& model, const Condition& condition) {
  Json json = {{"input", model.inputs[condition.input].NameOf(condition.element)}};
  if (condition.range)
    json.update({{"low", condition.range->low}, {"high", condition.range->high}});
  if (!condition.one_of.empty()) json["one_of"] = condition.one_of;
  if (!condition.none_of.empty()) json["none_of"] = condition.none_of;
  if (condition.missing) json["missing"] = true;
  return json;
}

Json LineJson(const Model& model, const Line& line) {
  const Scaling& output = model.target.scaling;
  double intercept = line.intercept;
  Json slopes = Json::array();
  for (int j = 0; j < Count(line.slopes); ++j) {
    const Scaling& input = model.features[j].scaling;
    intercept += line.slopes[j] * input.Apply(0);
    slopes.push_back(FeatureJson(model, model.features[j]));
    slopes.back()["slope"] = line.slopes[j] * (output.scale / input.scale);
  }
  return {{"intercept", output.Undo(intercept)}, {"slopes", slopes}};
}

}  // namespace

std::string ConditionsJson(const Model& model, int rule) {
  Json terms = Json::array();
  for (const Term& term : model.rules[rule].terms) {
    const Feature& feature = model.features[term.feature];
    terms.push_back(FeatureJson(model, feature));
    terms.back().update({{"center", feature.scaling.Undo(term.center)},
                         {"sigma", ClampFinite(term.sigma * feature.scaling.scale)}});
  }
  Json json = {{"log_weight", model.rules[rule].log_weight}, {"terms", terms}};
  if (model.fuzzifier) json["fuzzifier"] = *model.fuzzifier;
  if (model.description) {
    json["printed"] = Json::array();
    for (const Condition& condition : model.description->portraits[rule].conditions) {
      json["printed"].push_back(PrintedJson(model, condition));
    }
  }
  return json.dump();
}

std::string ConsequentJson(const Model& model, int rule) {
  if (model.has_clusters()) return Json{{"cluster_id", model.rules[rule].cluster}}.dump();
  const Target& target = model.target;
  const std::vector<Line>& lines = model.rules[rule].lines;
  const Portrait* portrait = model.description ? &model.description->portraits[rule] : nullptr;
  if (!target.has_labels()) {
    Json json = LineJson(model, lines[0]);
    if (target.log_shift) json["log_shift"] = *target.log_shift;
    if (portrait != nullptr) {
      json["observed"] = {
          {"mean", portrait->mean}, {"low", portrait->range.low}, {"high", portrait->range.high}};
    }
    return json.dump();
  }
  Json json = {{"link", NamesOf(target.link)[static_cast<int>(target.link)]}};
  const int first_label = Count(target.labels) - Count(lines);
  for (int label = 0; label < Count(target.labels); ++label) {
    const std::string& name = target.labels[label];
    json["labels"][name] =
        LineJson(model, label < first_label ? Line() : lines[label - first_label]);
    if (portrait != nullptr) json["observed"][name] = portrait->label_shares[label];
  }
  return json.dump();
}

}  // namespace granular
