#include "core/draw/report.h"

#include <fmt/core.h>

#include "core/draw/map_picture.h"
#include "core/draw/markup.h"
#include "core/draw/phrases.h"
#include "core/draw/report_quality.h"
#include "core/draw/report_rules.h"
#include "core/draw/response_picture.h"
#include "core/draw/set_picture.h"
#include "core/fuzzy/memberships.h"
#include "core/present/wording.h"

namespace granular::draw {
namespace {

constexpr int kMostNotes = 20;
constexpr int kMostBars = 12;
constexpr int kMostResponses = 9;
constexpr int kMostSetCharts = 6;
constexpr size_t kMostNamesBytes = 1500;
constexpr int kMostReasons = 20;
// Three go across the page, and one across a phone.
constexpr Size kSmallChart{320, 140};
constexpr Size kMapChart{460, 290};

bool IsSupervised(const Model& model) { return !model.evolver && !model.has_clusters(); }

int InputCount(const Model& model) {
  int count = 0;
  for (const Input& input : model.inputs) count += input.used ? std::max(input.length, 1) : 0;
  return count;
}

int ClusterCount(const Model& model) {
  return model.evolver ? Count(model.evolver->Clusters()) : Count(ClusterIds(model.rules));
}

std::string TitleOf(const Model& model) {
  if (IsSupervised(model)) return "What predicts " + model.target.name;
  return model.evolver ? "Patterns in a stream of rows" : "Groups in the data";
}

std::string LeadOf(const Subject& subject) {
  const Model& model = subject.model();
  const std::string inputs = Counted(InputCount(model), "input");
  const std::string target = InSentence(model.target.name);
  const std::string rules = Counted(Count(subject.family().premises), "rule");
  std::string text;
  if (model.task == Task::kRegressor) {
    text = fmt::format("This model estimates {} from {}, with {}.", target, inputs, rules);
  } else if (model.task == Task::kClassifier) {
    text = fmt::format("This model predicts {} ({}) from {}, with {}.", target,
                       Abridged(LevelsText(subject.family().groups, false), kMaxLevelBytes), inputs,
                       rules);
  } else {
    text = fmt::format("This model sorts rows into {} by {}.",
                       Counted(ClusterCount(model), "cluster"), inputs);
  }
  if (!model.training) return text + " It does not record what it was learned from.";
  const std::string rows = Counted(model.training->rows_used, "row");
  return model.evolver
             ? fmt::format("{} It has learned {}, one at a time, and follows them as they change.",
                           text, rows)
             : fmt::format("{} It was learned from {}.", text, rows);
}

std::vector<Fact> TilesOf(const Subject& subject) {
  const Model& model = subject.model();
  std::vector<Fact> tiles;
  const auto count = [&](int64_t number, std::string noun) {
    tiles.push_back({number == 1 ? std::move(noun) : noun + "s", Grouped(number)});
  };
  if (std::optional<Fact> quality = HeadlineQuality(model)) tiles.push_back(std::move(*quality));
  if (!IsSupervised(model)) count(ClusterCount(model), "cluster");
  count(Count(subject.family().premises), "rule");
  count(InputCount(model), "input");
  if (model.training) count(model.training->rows_used, "row");
  return tiles;
}

std::vector<std::string> NotesOf(const Model& model) {
  std::vector<std::string> notes;
  if (model.evolver && model.evolver->rows_learned() < Alarm::kWarmUpRows) {
    notes.emplace_back("The model is still warming up, and scores no anomalies yet.");
  }
  if (!model.training) return notes;
  for (std::string note : model.training->notes) {
    if (Count(notes) == kMostNotes) break;
    if (note.empty()) continue;
    if (note[0] >= 'a' && note[0] <= 'z') note[0] += 'A' - 'a';
    notes.push_back(note + ".");
  }
  return notes;
}

void AddImportance(const Subject& subject, Page& page) {
  const std::span<const InputShare> shares = subject.importance();
  if (shares.size() < 2 || !(shares.front().share > 0)) return;
  std::vector<Bar> bars;
  double rest = 0;
  const int listed = Count(shares) > kMostBars + 1 ? kMostBars : Count(shares);
  for (const auto [input, element, share] : shares) {
    if (Count(bars) < listed) {
      bars.push_back({subject.model().inputs[input].NameOf(element), share / shares.front().share,
                      PercentText(share)});
    } else {
      rest += share;
    }
  }

  page.Heading("Which inputs matter?");
  page.Aside(
      "Each input's share of what moves the answers. It shows what the model relies on, "
      "which need not be a cause.");
  page.Bars(bars);
  if (listed == Count(shares)) return;
  page.Aside(fmt::format("The other {} inputs have {} between them.",
                         Grouped(Count(shares) - listed), PercentText(rest)));
}

// Numbers make a better map than categories do.
void AddMap(Subject& subject, Page& page) {
  constexpr int kCandidates = 4;
  const std::span<const Variable> variables = subject.variables();
  if (variables.size() < 2 || subject.family().premises.empty()) return;
  const std::vector<int> order = OrderBy(std::min(Count(variables), kCandidates),
                                         [&](int v) { return variables[v].scale.has_names(); });
  page.Add(
      MapPicture(subject, variables[order[0]], variables[order[1]], kMapChart, Outlines::kNone));
}

void AddResponses(Subject& subject, Page& page) {
  const std::span<const Variable> variables = subject.variables();
  if (variables.empty()) return;
  const int shown = std::min(Count(variables), kMostResponses);
  Picture picture = ResponsePicture(subject, variables.first(shown), kSmallChart);
  picture.caption += NotDrawn(Count(variables) - shown, "lesser input");
  page.Add(picture);
}

void AddSets(const Subject& subject, Page& page) {
  for (const Family& family : subject.families()) {
    if (auto picture = SetPicture(
            subject, family, subject.variables(),
            &family == &subject.family() ? kMostSetCharts : kMostSetCharts / 2, kSmallChart)) {
      page.Add(*picture);
    }
  }
}

std::string InputNames(const Model& model) {
  std::string names;
  int more = 0;
  for (const Input& input : model.inputs) {
    if (!input.used) continue;
    if (names.size() > kMostNamesBytes) {
      ++more;
    } else {
      names += (names.empty() ? "" : ", ") + Abridged(input.name, kMaxLevelBytes);
    }
  }
  if (more > 0) return fmt::format("{} and {} more", names, Grouped(more));
  return names.empty() ? "none" : names;
}

void AddOrigin(const Model& model, Page& page) {
  std::vector<Fact> facts;
  if (!model.target.name.empty()) facts.push_back({"Target", model.target.name});
  facts.push_back({"Inputs", InputNames(model)});
  if (const std::optional<Training>& training = model.training) {
    int reasons = 0;
    for (const auto& [name, reason] : training->ignored) {
      if (++reasons > kMostReasons) break;
      facts.push_back(
          {reasons == 1 ? "Left out" : "", fmt::format("{}: {}", InSentence(name), reason)});
    }
    if (const int more = Count(training->ignored) - kMostReasons; more > 0) {
      facts.push_back({"", fmt::format("and {} more", more)});
    }
    facts.push_back(
        {"Rows", fmt::format("{} seen, {} skipped, {} used", Grouped(training->rows_seen),
                             Grouped(training->rows_skipped), Grouped(training->rows_used))});
    if (training->options != "{}") facts.push_back({"Options", training->options});
    facts.push_back(
        {"Method",
         fmt::format("{}{}, by granular for PostgreSQL",
                     model.evolver ? "eix" : NamesOf(model.method)[static_cast<int>(model.method)],
                     model.published ? " as published" : "")});
  }
  page.Heading(model.training ? "What it was learned from" : "What it reads");
  page.Facts(facts);
}

}  // namespace

std::string Report(Predictor& predictor) {
  Subject subject(predictor);
  const Model& model = subject.model();
  Page page(TitleOf(model));
  page.Lead(LeadOf(subject));
  page.Tiles(TilesOf(subject));
  page.Warnings(NotesOf(model));
  if (IsSupervised(model)) {
    AddQuality(model, page);
    AddImportance(subject, page);
    AddResponses(subject, page);
    AddMap(subject, page);
  } else {
    AddClusters(subject, page);
    AddMap(subject, page);
    AddImportance(subject, page);
  }
  AddRules(subject, page);
  AddSets(subject, page);
  AddOrigin(model, page);
  return page.Html();
}

}  // namespace granular::draw
