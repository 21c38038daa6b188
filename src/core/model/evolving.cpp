#include "core/model/evolving.h"

#include "core/base/archive.h"
#include "core/base/limits.h"

namespace granular {
namespace {

EvolveSettings StoredSettings(std::string_view options) {
  try {
    return ParseEvolveSettings(options);
  } catch (const Error& error) {
    if (error.fault() != Fault::kBadArgument) throw;
    FailDocument("model", fmt::format("in \"options\", {}", error.what()));
  }
}

void CheckInputs(const Archive& archive, std::span<const Column> inputs) {
  archive.Require(!inputs.empty() && Count(inputs) <= kMaxEvolvingInputs, "inputs",
                  fmt::format("must have 1 to {} entries", kMaxEvolvingInputs));
  std::vector<std::string> names;
  for (const Column& input : inputs) {
    archive.Require(input.kind != ColumnKind::kArray, "inputs", "must not hold an array");
    names.push_back(input.name);
  }
  archive.RequireDistinct("inputs", names);
}

}  // namespace

Model ModelOf(Evolver evolver, std::map<std::string, std::string> ignored) {
  Model model;
  model.task = Task::kEvolving;
  model.published = evolver.settings().published;
  for (const Column& column : evolver.inputs()) {
    static_cast<Column&>(model.inputs.emplace_back()) = column;
  }
  model.target.name = evolver.settings().label.value_or("");
  Training& training = model.training.emplace();
  training.options = evolver.settings().given;
  training.rows_seen = evolver.rows_seen();
  training.rows_skipped = evolver.rows_skipped();
  training.rows_used = evolver.rows_learned();
  training.ignored = std::move(ignored);
  if (Count(evolver.labels()) == kMaxLabels) {
    training.notes.push_back(fmt::format("labels after the first {} count as unknown", kMaxLabels));
  }
  model.evolver = std::make_shared<const Evolver>(std::move(evolver));
  return model;
}

void TransferEvolving(Archive& archive, Model& model) {
  Training training = model.training.value_or(Training());
  std::vector<Column> inputs;
  EvolvedState state;
  if (!archive.reading()) {
    inputs = model.evolver->inputs();
    state = model.evolver->State();
  }
  archive.Field("inputs", inputs);
  archive.Embedded("options", training.options);
  archive.Optional("ignored", training.ignored);
  archive.Field("state", state);
  if (!archive.reading()) return;

  CheckInputs(archive, inputs);
  Evolver evolver(StoredSettings(training.options), std::move(inputs));
  archive.Require(evolver.settings().label || state.labels.empty(), "state.labels",
                  "needs the option \"label\"");
  evolver.Restore(std::move(state));
  model = ModelOf(std::move(evolver), std::move(training.ignored));
}

}  // namespace granular
