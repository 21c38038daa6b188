#include "core/model/format.h"

#include "core/base/archive.h"
#include "core/base/hash.h"
#include "core/model/consistency.h"
#include "core/model/evolving.h"

namespace granular {
namespace {

constexpr int kFormatVersion = 1;

// What a model that lists no features gets: one for each number, in the column's own units.
std::vector<Feature> PlainFeatures(std::span<const Input> inputs) {
  std::vector<Feature> features;
  for (int i = 0; i < Count(inputs) && Count(features) <= kMaxFeatures; ++i) {
    if (!inputs[i].used || inputs[i].kind == ColumnKind::kCategory) continue;
    for (int element = inputs[i].first_element(); element <= inputs[i].length; ++element) {
      features.emplace_back().input = i;
      features.back().element = element;
    }
  }
  return features;
}

}  // namespace

void Transfer(Archive& archive, Training& training) {
  archive.Embedded("options", training.options);
  archive.Field("rows_seen", training.rows_seen);
  archive.Field("rows_skipped", training.rows_skipped);
  archive.Field("rows_used", training.rows_used);
  archive.Optional("ignored", training.ignored);
  archive.Optional("notes", training.notes);
  archive.Optional("validation", training.validation);
  archive.Optional("cross_validation", training.cross_validation);
}

void Transfer(Archive& archive, Description& description) {
  archive.Field("parameters", description.parameters);
  archive.Optional("portraits", description.portraits);
  archive.Optional("type2_portraits", description.type2_portraits);
  archive.Optional("clusters", description.clusters);
  archive.Optional("fidelity", description.fidelity);
}

void Transfer(Archive& archive, Model& model) {
  int version = kFormatVersion;
  archive.Field("format", version);
  if (version != kFormatVersion) {
    throw Error(Fault::kDamagedValue,
                fmt::format("model format {} is unknown; this release reads format {}", version,
                            kFormatVersion),
                "If a later release wrote the model, upgrade granular.");
  }
  archive.Field("task", model.task);
  if (model.task == Task::kEvolving) return TransferEvolving(archive, model);
  archive.Optional("method", model.method, Method::kFggca);
  archive.Optional("published", model.published);
  archive.Field("inputs", model.inputs);
  if (archive.reading() && !archive.Has("features")) {
    model.features = PlainFeatures(model.inputs);
  } else {
    archive.Field("features", model.features);
  }
  if (model.has_clusters()) {
    archive.Field("fuzzifier", model.fuzzifier);
    archive.Require(model.fuzzifier.value_or(2) >= 1.01, "fuzzifier", "must be at least 1.01");
  } else {
    archive.Field("target", model.target);
  }
  archive.Field("type2", model.type2);
  if (!model.type2 || model.is_calibrated()) archive.Field("rules", model.rules);
  archive.Require(!model.type2 || model.is_calibrated() || !archive.Has("rules"), "rules",
                  "can stand beside \"type2\" only if that has a \"calibration\"");
  archive.Field("description", model.description);
  archive.Field("novelty", model.novelty);
  archive.Optional("background", model.background);
  archive.Field("training", model.training);
}

std::string ModelToJson(const Model& model) {
  return Archive::Write(model, Archive::Encoding::kJson);
}

Model ModelFromJson(std::string_view json) {
  auto model = Archive::Read<Model>(json, Archive::Encoding::kJson, "model");
  if (model.evolver) return model;
  CheckRules(model);
  if (model.description && model.description->parameters != ParameterDigest(model)) {
    model.description.reset();
    if (model.training) model.training->validation = model.training->cross_validation = {};
    if (model.training && model.is_calibrated()) {
      model.training->notes.emplace_back(
          "the model was edited after it was calibrated, so its coverage may not hold");
    }
  }
  CheckObservations(model);
  return model;
}

std::string ModelToStorage(const Model& model) {
  return Archive::Write(model, Archive::Encoding::kCbor);
}

Model ModelFromStorage(std::string_view bytes) {
  return Archive::Read<Model>(bytes, Archive::Encoding::kCbor, "model");
}

std::string ParameterDigest(const Model& model) {
  std::vector<double> numbers;
  const auto add = [&](auto... values) { (numbers.push_back(values + 0.0), ...); };
  add(model.target.scaling.offset, model.target.scaling.scale);
  for (const Feature& feature : model.features) {
    add(feature.input, feature.element, feature.scaling.offset, feature.scaling.scale);
    if (feature.log_shift) add(*feature.log_shift);
  }
  for (const Rule& rule : model.rules) {
    add(rule.log_weight);
    if (model.has_clusters()) add(rule.cluster, model.fuzzifier.value_or(0));
    for (const Term& term : rule.terms) add(term.feature, term.center, term.sigma);
    for (const Line& line : rule.lines) {
      add(line.intercept);
      for (const double slope : line.slopes) add(slope);
    }
  }
  for (int r = 0; r < model.type2_rules(); ++r) {
    const Type2RuleBase& base = model.type2->base;
    const Type2Rule& rule = base.rules[r];
    add(static_cast<int>(base.secondary), base.secondary_sigma);
    add(rule.label.value_or(-1), rule.intercept.low, rule.intercept.high);
    for (const Type2Term& term : rule.terms) {
      add(term.feature, term.center.low, term.center.high, term.sigma.low, term.sigma.high);
    }
    for (const double slope : rule.slopes) add(slope);
    for (const double spread : rule.spreads) add(spread);
  }
  if (model.type2) {
    for (const double slope : model.type2->widths.slopes) add(slope);
    for (const double bend : model.type2->widths.bends) add(bend);
  }
  return fmt::format("{:016x}", Hash(AsBytes(std::span<const double>(numbers))));
}

}  // namespace granular
