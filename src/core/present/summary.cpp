#include "core/present/summary.h"

#include "core/base/cancel.h"
#include "core/base/json.h"
#include "core/base/json_value.h"
#include "core/fuzzy/memberships.h"
#include "core/model/importance.h"

namespace granular {
namespace {

Json FiguresJson(const Figures& figures) {
  Json json;
  for (const auto& [name, value] : figures) {
    // Counts read as whole numbers in SQL, where '12.0' cannot be cast to an integer.
    const bool is_whole = value == std::floor(value) && std::abs(value) < 1e15;
    json[name] = is_whole ? Json(static_cast<int64_t>(value)) : Json(value);
  }
  return json;
}

Json ImportanceJson(const Model& model) {
  Json json;
  for (const auto [input, element, share] : Importance(model)) {
    json[model.inputs[input].NameOf(element)] = share;
  }
  return json;
}

}  // namespace

std::string SummaryJson(const Model& model) {
  const Training training = model.training.value_or(Training());
  const auto count = [&](int64_t rows) { return model.training ? Json(rows) : Json(); };
  Json inputs = Json::array();
  for (const Input& input : model.inputs) {
    for (int element = input.first_element(); input.used && element <= input.length; ++element) {
      inputs.push_back(input.NameOf(element));
    }
  }
  Json json = {
      {"task", NamesOf(model.task)[static_cast<int>(model.task)]},
      {"method", NamesOf(model.method)[static_cast<int>(model.method)]},
      {"published", model.published},
      {"target", model.has_clusters() ? Json() : Json(model.target.name)},
      {"inputs", inputs},
      {"ignored", training.ignored},
      {"rows_seen", count(training.rows_seen)},
      {"rows_skipped", count(training.rows_skipped)},
      {"rows_used", count(training.rows_used)},
      {"rules", model.rules.empty() ? model.type2_rules() : Count(model.rules)},
      {"validation", FiguresJson(training.validation)},
      {"cross_validation", FiguresJson(training.cross_validation)},
      {"importance", ImportanceJson(model)},
      {"fidelity", model.description ? FiguresJson(model.description->fidelity) : Json()},
      {"notes", training.notes},
      {"options", Json::parse(training.options)},
  };
  if (model.target.has_labels()) json["labels"] = model.target.labels;
  if (model.has_clusters()) json["clusters"] = ClusterIds(model.rules).size();
  if (const Evolver* evolver = model.evolver.get()) {
    json.update({{"method", "eix"},
                 {"target", evolver->settings().label ? Json(model.target.name) : Json()},
                 {"rules", evolver->Rules().size()},
                 {"clusters", evolver->Clusters().size()},
                 {"warming_up", evolver->rows_learned() < Alarm::kWarmUpRows}});
    if (evolver->settings().label) json["labels"] = evolver->labels();
  }
  if (model.type2) {
    const std::optional<Calibration>& calibration = model.type2->calibration;
    json["type2_rules"] = model.type2_rules();
    json["calibrated"] = calibration.has_value();
    json["coverage"] = calibration ? Json(calibration->coverage) : Json();
    json["highest_coverage"] =
        calibration && !calibration->levels.empty() ? Json(calibration->levels.back()) : Json();
  }
  return json.dump();
}

std::string EvaluationJson(Evaluation& evaluation) {
  Json json = FiguresJson(evaluation.Scores());
  if (const Confusion* confusion = evaluation.confusion()) {
    for (const auto& [label, answers] : confusion->counts()) {
      PollCancel();
      for (const auto& [answer, rows] : answers)
        json["confusion"][std::string(label)][std::string(answer)] = rows;
    }
    for (const auto& [label, totals] : confusion->TotalsByText()) {
      PollCancel();
      const auto right = static_cast<double>(totals.as_both);
      json["labels"][std::string(label)] = {
          {"rows", totals.as_label},
          {"precision", right / static_cast<double>(totals.as_answer)},
          {"recall", right / static_cast<double>(totals.as_label)}};
    }
  }
  return json.dump();
}

}  // namespace granular
