#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/base/json_value.h"
#include "core/evolve/columns.h"
#include "core/learn/fit.h"
#include "core/table/sketch_plan.h"
#include "questions.h"

// Each target takes bytes as a user could give them, and returns whether they were accepted.
namespace granular::fuzz {

// The text form, which the binary form also holds after its first byte.
inline bool ReadModel(std::string_view json) {
  Model model;
  if (!Accepts([&] { model = ModelFromJson(json); })) return false;
  // An edit voids the description, unless its author also works out the new digest.
  if (!model.description && !model.evolver && json.find("\"description\"") != std::string::npos) {
    Json document = Json::parse(json);
    if (document.contains("description")) {
      document["description"]["parameters"] = ParameterDigest(model);
      if (json.size() % 4 != 0) Accepts([&] { model = ModelFromJson(document.dump()); });
    }
  }
  AskEverything(model);
  return true;
}

inline std::vector<Field> TableFields() {
  return {{"x", "double precision", ColumnKind::kNumber},
          {"z", "double precision", ColumnKind::kNumber},
          {"fuel", "text", ColumnKind::kCategory},
          {"y", "double precision", ColumnKind::kNumber},
          {"band", "text", ColumnKind::kCategory}};
}

inline void FitAndAsk(Sketch& sketch) {
  // More are no fault, but slow.
  constexpr int kMostIterations = 20;
  if (sketch.sample() == nullptr || sketch.plan().options.iterations > kMostIterations) return;
  if (const std::optional<Model> model = Fit(sketch.plan(), *sketch.sample())) {
    Expect(Accepts([&] { AskEverything(*model); }), "a fitted model is refused");
  }
}

// The binary form, of which the text is the base64. Anyone can work out a new checksum.
inline bool ReadSketch(std::string_view input) {
  std::string bytes(input);
  if (bytes.size() > sizeof(uint64_t)) {
    const size_t covered = bytes.size() - sizeof(uint64_t);
    SetWordAt(&bytes[covered], Hash(input.substr(0, covered)));
  }
  Sketch sketch(std::pmr::new_delete_resource());
  if (!Accepts([&] { sketch.Load(bytes); })) return false;
  Sketch twice(std::pmr::new_delete_resource());
  Expect(Accepts([&] { twice.Load(sketch.Save()); }), "a saved sketch is refused");
  if (Accepts([&] { twice.Merge(sketch); })) {
    Expect(Accepts([&] { Sketch(std::pmr::new_delete_resource()).Load(twice.Save()); }),
           "a merged sketch is refused");
  }
  Accepts([&] { FitAndAsk(sketch); });
  return true;
}

inline void FitWith(Task task, std::string_view json) {
  constexpr int kRows = 24;
  Options options = ParseOptions(task, json);
  const std::vector<Field> fields = TableFields();
  std::optional<std::string> target;
  if (task != Task::kClusters) target = task == Task::kRegressor ? "y" : "band";
  const SharedPlan plan(MakePlan(task, target, std::move(options), fields));
  std::pmr::monotonic_buffer_resource memory;
  Sketch sketch(&memory);
  for (int row = 0; row < kRows; ++row) {
    std::vector<Cell> cells;
    for (const Column& column : plan.plan.columns) {
      const int number = row * (3 + 2 * FindField(fields, column.name, "the fit")) % 17;
      Cell& cell = cells.emplace_back();
      if (column.kind == ColumnKind::kNumber) cell.number = number;
      if (column.kind == ColumnKind::kCategory) cell.text = number < 8 ? "low" : "high";
    }
    sketch.Add(plan, cells);
  }
  FitAndAsk(sketch);
}

inline void EvolveWith(std::string_view json) {
  EvolveSettings settings = ParseEvolveSettings(json);
  EvolvingColumns columns = ChooseEvolvingColumns(settings, TableFields());
  Evolver evolver(std::move(settings), std::move(columns.inputs));
  Expect(Accepts([&] {
           Teach(evolver, 200);
           AskEverything(ModelOf(evolver));
         }),
         "an evolved model is refused");
}

// Every aggregate gets the options, and one of those that accept them learns a small table.
inline bool ReadOptions(std::string_view json) {
  constexpr std::array kTasks = {Task::kRegressor, Task::kClassifier, Task::kClusters};
  bool accepted = Accepts([&] { EvolveWith(json); });
  accepted |= Accepts([&] { ParseSketchOptions(json); });
  for (size_t turn = 0; turn < kTasks.size(); ++turn) {
    const Task task = kTasks.at((json.size() + turn) % kTasks.size());
    if (Accepts([&] { FitWith(task, json); })) return true;
  }
  return accepted;
}

// As a stream's table holds it, which its owner can edit.
inline bool ReadStreamState(std::string_view bytes) {
  bool accepted = false;
  for (const char* options : {R"({"label": "band", "max_granules": 8})",
                              R"({"label": "band", "max_granules": 8, "published": true})"}) {
    Evolver evolver(ParseEvolveSettings(options), {{"x"}, {"z"}});
    if (!Accepts([&] { evolver.Load(bytes); })) continue;
    AskEverything(ModelOf(std::move(evolver)));
    accepted = true;
  }
  return accepted;
}

struct Target {
  bool (*read)(std::string_view);
  bool takes_json;
};

// Each has a folder in fuzz/corpus.
inline const std::map<std::string, Target>& Targets() {
  static const std::map<std::string, Target> kTargets = {
      {"model", {ReadModel, true}},
      {"options", {ReadOptions, true}},
      {"sketch", {ReadSketch, false}},
      {"stream_state", {ReadStreamState, false}}};
  return kTargets;
}

}  // namespace granular::fuzz
