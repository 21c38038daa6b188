#pragma once

#include <cmath>
#include <memory_resource>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/draw/curves.h"
#include "core/draw/plot.h"
#include "core/draw/report.h"
#include "core/export/export.h"
#include "core/model/evaluation.h"
#include "core/model/evolving.h"
#include "core/model/format.h"
#include "core/present/cluster_text.h"
#include "core/present/event_text.h"
#include "core/present/evolving_text.h"
#include "core/present/explainer.h"
#include "core/present/rule_list.h"
#include "core/present/summary.h"

// Every question that SQL can put to a model. Any exception that leaves here is a fault.
namespace granular::fuzz {

inline void Expect(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

// False if the action is refused with an error that is meant for users.
template <class Action>
bool Accepts(const Action& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    if (error.fault() == Fault::kInternal) throw;
    return false;
  }
}

inline void ExpectText(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](signed char byte) { return byte > 0; });
  Expect(is_ascii || IsValidText(text), "text is not UTF-8");
}

inline void ExpectShare(double share) {
  Expect(share >= 0 && share <= 1 + 1e-9, "a share is not between 0 and 1");
}

// Ordinary, missing and extreme values, by turns. A row is valid until the next is made.
class RowMaker {
 public:
  static constexpr int kRows = 8;

  explicit RowMaker(const std::vector<Input>& inputs) : inputs_(inputs) {}

  static double Number(int row, int column) {
    constexpr std::array kNumbers = {3.0, 11.5, 0.0, kNaN, -1e150, 1e-300, 1.7e308, -7.25};
    return kNumbers.at((row + (row < kRows / 2 ? 0 : column)) % kNumbers.size());
  }

  Row Make(int row) {
    cells_.assign(inputs_.size(), {});
    elements_.resize(inputs_.size());
    for (int j = 0; j < Count(inputs_); ++j) {
      const Input& input = inputs_[j];
      const double number = Number(row, j);
      if (!input.used || std::isnan(number)) continue;
      if (input.kind == ColumnKind::kNumber) {
        cells_[j].number = number;
      } else if (input.kind == ColumnKind::kArray) {
        elements_[j].assign(input.length, number);
        cells_[j].elements = elements_[j];
      } else {
        cells_[j].text = row < Count(input.levels) ? std::string_view(input.levels[row]) : "true";
      }
    }
    return cells_;
  }

 private:
  const std::vector<Input>& inputs_;
  std::vector<Cell> cells_;
  std::vector<std::vector<double>> elements_;
};

inline void AskRegressor(Predictor& predictor) {
  Expect(std::isfinite(predictor.Estimate()), "an estimate is not finite");
  for (const std::optional<double> coverage : {std::optional<double>(), std::optional(0.99)}) {
    Accepts([&] {
      const auto [estimate, ends] = predictor.EstimateInterval(coverage);
      Expect(ends.Contains(estimate), "an interval does not hold its estimate");
    });
  }
}

inline void AskClassifier(Predictor& predictor) {
  for (const double probability : predictor.Probabilities()) ExpectShare(probability);
  for (const Range grade : predictor.Grades()) Expect(grade.low <= grade.high, "a bad grade");
  predictor.Classify();
  for (const std::optional<double> coverage : {std::optional<double>(), std::optional(0.99)}) {
    Accepts([&] { Expect(!predictor.PlausibleLabels(coverage).empty(), "no plausible label"); });
  }
}

inline void Explain(Predictor& predictor) {
  Explainer& explainer = Explainer::Of(predictor);
  Accepts([&] {
    for (const Reason& reason : explainer.Reasons()) {
      ExpectShare(reason.share);
      Expect(!std::isnan(reason.output.value_or(0)), "a rule's output is NaN");
    }
  });
  Accepts([&] {
    for (const Contribution& contribution : explainer.Contributions(std::nullopt)) {
      ExpectText(contribution.value.value_or(""));
      Expect(!std::isnan(contribution.effect), "an effect is NaN");
    }
  });
}

inline void AskAboutRow(Predictor& predictor) {
  const Model& model = predictor.model();
  if (model.task == Task::kRegressor) AskRegressor(predictor);
  if (model.task == Task::kClassifier) AskClassifier(predictor);
  if (model.has_clusters()) {
    for (const double membership : predictor.ClusterMemberships()) ExpectShare(membership);
    predictor.Assign();
  }
  if (EvolvingPredictor* evolving = predictor.evolving()) {
    for (const auto& membership : evolving->Memberships()) ExpectShare(membership.grades.upper);
    predictor.Assign();
    predictor.Classify();
  }
  Expect(predictor.Anomaly().value_or(0) >= 0, "an anomaly score is negative or NaN");
}

inline void AskAboutRows(Predictor& predictor) {
  const Model& model = predictor.model();
  const Examinee examinee(model, "", "truth");
  std::pmr::monotonic_buffer_resource memory;
  Evaluation evaluation(&memory);
  RowMaker rows(model.inputs);
  for (int row = 0; row < RowMaker::kRows; ++row) {
    Accepts([&] {
      if (!predictor.Load(rows.Make(row))) return;
      AskAboutRow(predictor);
      if (row % 2 == 0) Explain(predictor);
      Cell truth{RowMaker::Number(row, 1), {}, {}};
      const std::vector<std::string>& labels = model.target.labels;
      if (model.task != Task::kRegressor) {
        truth.text = row < Count(labels) ? std::string_view(labels[row]) : "other";
      }
      evaluation.Add(examinee, predictor, truth);
    });
  }
  ExpectText(EvaluationJson(evaluation));
}

inline void Read(const Model& model) {
  ExpectText(SummaryJson(model));
  for (const ListedRule& rule : ListRules(model, RuleParts::kWordsAndJson)) {
    ExpectText(rule.sentence + rule.conditions_json + rule.consequent_json);
  }
  if (model.has_clusters()) {
    for (const ClusterText& cluster : ClusterTexts(model)) ExpectText(cluster.description);
  }
  if (model.evolver) {
    for (const ClusterText& cluster : EvolvingClusterTexts(model)) ExpectText(cluster.description);
  }
}

inline void ExportAll(const Model& model) {
  for (const char* format : {"sql", "fll", "fis", "inputs"}) {
    Accepts([&] { ExpectText(Export(model, format)); });
  }
  if (model.target.has_labels()) Accepts([&] { Export(model, "sql", model.target.labels[0]); });
}

// Pictures are slow, so each model gets one kind, by `choice`.
inline void Draw(Predictor& predictor, uint64_t choice) {
  const Model& model = predictor.model();
  Accepts([&] {
    draw::TraceCurves(model, 3, [](const draw::CurvePoint& point) {
      Expect(!std::isnan(point.x), "a curve's x is NaN");
      ExpectShare(point.grade.low);
      ExpectShare(point.grade.high);
    });
  });
  const auto name = [&](uint64_t place) {
    if (model.inputs.empty()) return std::string();
    const Input& input = model.inputs[place % model.inputs.size()];
    return input.NameOf(input.first_element());
  };
  Accepts([&] {
    const uint64_t kind = choice % 8;
    const uint64_t place = choice / 8;
    if (kind == 0) ExpectText(draw::Report(predictor));
    if (kind == 1) ExpectText(draw::Plot(predictor, name(place), name(place + 1)));
    if (kind >= 2 && kind < 5) ExpectText(draw::Plot(predictor, name(place)));
    if (kind >= 5) ExpectText(draw::Plot(predictor));
  });
}

// Whatever it then learns, an evolver must give a state that loads again.
inline void Teach(Evolver& evolver, int rows) {
  std::vector<double> readings(evolver.inputs().size());
  std::vector<Event> events;
  for (int row = 0; row < rows; ++row) {
    for (int j = 0; j < Count(readings); ++j) {
      readings[j] = row % 32 < 24 ? (row * 7 + j * 3) % 23 : RowMaker::Number(row % 8, j);
    }
    const bool has_label = evolver.settings().label && row % 3 != 0;
    evolver.Learn(readings, has_label ? std::optional<std::string_view>("low") : std::nullopt,
                  &events);
  }
  for (const Event& event : events) ExpectText(ReasonFor(event, evolver.inputs()));
  try {
    Evolver(evolver).Load(evolver.Save());
  } catch (const Error& error) {
    // A count may be carried past its limit, and then evolve_from refuses the result.
    if (std::string(error.what()).find(std::to_string(kMaxCount)) == std::string::npos) throw;
  }
}

// A model that was stored must survive a dump and restore.
inline void AskEverything(const Model& model) {
  const std::string stored = ModelToStorage(model);
  Predictor predictor(ModelFromStorage(stored));
  Expect(ModelToStorage(ModelFromJson(ModelToJson(predictor.model()))) == stored,
         "the text form does not round-trip");
  Read(predictor.model());
  AskAboutRows(predictor);
  ExportAll(predictor.model());
  Draw(predictor, Hash(stored));
  if (model.evolver) {
    Evolver evolver = *model.evolver;
    Teach(evolver, 64);
  }
}

}  // namespace granular::fuzz
