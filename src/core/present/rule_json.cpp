#include "core/present/rule_json.h"

#include "core/base/cancel.h"
#include "core/base/json.h"
#include "core/base/json_value.h"
#include "core/present/portrait_of.h"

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
  if (condition.mostly) json["mostly"] = true;
  return json;
}

Json PrintedJson(const Model& model, const Portrait& portrait) {
  Json json = Json::array();
  for (const Condition& condition : portrait.conditions)
    json.push_back(PrintedJson(model, condition));
  return json;
}

Json TermJson(const Model& model, const Term& term) {
  const Feature& feature = model.features[term.feature];
  Json json = FeatureJson(model, feature);
  json.update({{"center", feature.scaling.Undo(term.center)},
               {"sigma", ClampFinite(term.sigma * feature.scaling.scale)}});
  return json;
}

Json ObservedJson(const Portrait& portrait) {
  return {{"mean", portrait.mean}, {"low", portrait.range.low}, {"high", portrait.range.high}};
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
  for (const Term& term : model.rules[rule].terms) terms.push_back(TermJson(model, term));
  Json json = {{"log_weight", model.rules[rule].log_weight}, {"terms", terms}};
  if (model.fuzzifier) json["fuzzifier"] = *model.fuzzifier;
  if (model.description) json["printed"] = PrintedJson(model, model.description->portraits[rule]);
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
    if (portrait != nullptr) json["observed"] = ObservedJson(*portrait);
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

std::string BoxConditionsJson(const Model& model, const BoxRule& rule, const Portrait& portrait) {
  Json terms = Json::array();
  for (int j = 0; j < Count(model.inputs); ++j) {
    const double center = rule.box.center[j];
    const double inner = rule.box.inner[j];
    const double outer = rule.box.outer[j];
    terms.push_back(
        {{"input", model.inputs[j].name},
         {"center", center},
         {"trapezoid", {center - outer, center - inner, center + inner, center + outer}},
         {"lower_triangle", {center - inner, center, center + inner}}});
  }
  return Json{
      {"granule", rule.outline.id}, {"terms", terms}, {"printed", PrintedJson(model, portrait)}}
      .dump();
}

std::string BoxConsequentJson(const Model& model, const BoxRule& rule) {
  Json json = {{"cluster_id", rule.cluster != 0 ? Json(rule.cluster) : Json()}};
  if (rule.label != 0) json["label"] = model.evolver->labels()[rule.label - 1];
  return json.dump();
}

std::string Type2ConditionsJson(const Model& model, int rule) {
  const Type2RuleBase& base = model.type2->base;
  Json json = {{"terms", Json::array()}};
  for (const auto& [feature, center, sigma] : base.rules[rule].terms) {
    const Json low = TermJson(model, {feature, center.low, sigma.low});
    const Json high = TermJson(model, {feature, center.high, sigma.high});
    Json term = TermJson(model, {feature, center.Middle(), sigma.Middle()});
    for (const char* key : {"center", "sigma"}) term["footprint"][key] = {low[key], high[key]};
    json["terms"].push_back(std::move(term));
  }
  if (base.secondary != Secondary::kNone) {
    json["secondary"] = NamesOf(base.secondary)[static_cast<int>(base.secondary)];
    json["secondary_sigma"] = base.secondary_sigma;
  }
  if (model.description) json["printed"] = PrintedJson(model, Type2PortraitOf(model, rule));
  return json.dump();
}

std::string Type2ConsequentJson(const Model& model, int rule) {
  const Target& target = model.target;
  const Type2Rule& parameters = model.type2->base.rules[rule];
  if (parameters.label) return Json{{"label", target.labels[*parameters.label]}}.dump();
  const double scale = target.scaling.scale;
  Json json;
  if (model.has_widths()) {
    const Calibration& calibration = *model.type2->calibration;
    const double score = calibration.ScoreAt(calibration.coverage);
    // Infinity becomes null.
    json = {{"coverage", calibration.coverage},
            {"below", -parameters.intercept.low * score * scale},
            {"above", parameters.intercept.high * score * scale}};
  } else {
    json = LineJson(model, {parameters.intercept.Middle(), parameters.slopes});
    json["spread"] = ClampFinite(parameters.intercept.HalfWidth() * scale);
    for (int j = 0; j < Count(parameters.spreads); ++j) {
      const Feature& feature = model.features[j];
      json["spreads"].push_back(FeatureJson(model, feature));
      json["spreads"].back().update(
          {{"from", feature.scaling.offset},
           {"slope", parameters.spreads[j] * (scale / feature.scaling.scale)}});
    }
    if (model.description) json["observed"] = ObservedJson(Type2PortraitOf(model, rule));
  }
  if (target.log_shift) json["log_shift"] = *target.log_shift;
  return json.dump();
}

}  // namespace granular
