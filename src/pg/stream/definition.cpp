#include "pg/stream/definition.h"

#include "core/base/archive.h"
#include "core/base/json_value.h"
#include "core/base/option_reader.h"
#include "core/base/spelling.h"
#include "core/evolve/columns.h"
#include "core/evolve/evolver.h"

namespace granular::stream {
namespace {

constexpr int kFormat = 1;
constexpr std::string_view kSubject = "definition of a stream";

void CheckKeyColumns(std::span<const std::string> names, std::span<const Field> fields,
                     std::string_view argument) {
  if (Count(names) > kMaxKeyColumns) {
    throw Error(Fault::kOverLimit,
                fmt::format("\"{}\" names {} columns, and the limit is {}", argument, names.size(),
                            kMaxKeyColumns),
                "Name fewer columns.");
  }
  for (const std::string& name : names) {
    FindField(fields, name, Quoted(argument));
    if (std::ranges::count(names, name) > 1) {
      throw Error(Fault::kBadArgument, fmt::format("\"{}\" names {} twice", argument, Quoted(name)),
                  "Name it once.");
    }
  }
}

// Unless they are named, the columns that tell rows and keys apart are no inputs.
void ApplyInputs(const Request& request, EvolveSettings& settings) {
  if (request.inputs && settings.inputs) {
    throw Error(Fault::kBadArgument, "\"inputs\" is given both as an argument and as an option",
                "Remove the option.");
  }
  if (request.inputs) settings.inputs = request.inputs;
  if (settings.inputs) return;
  settings.ignore.insert(settings.ignore.end(), request.per.begin(), request.per.end());
  settings.ignore.insert(settings.ignore.end(), request.row_key.begin(), request.row_key.end());
  if (request.backfill_by) settings.ignore.push_back(*request.backfill_by);
}

}  // namespace

void Transfer(Archive& archive, Definition& definition) {
  int format = kFormat;
  archive.Field("format", format);
  archive.Require(format == kFormat, "format", "is not one that this release reads");
  archive.Field("inputs", definition.inputs);
  archive.Field("per", definition.per);
  archive.Field("row_key", definition.row_key);
  archive.Field("label", definition.label);
  archive.Field("keep_events", definition.keep_events);
  archive.Require(definition.keep_events >= 0 && definition.keep_events <= kMostEvents,
                  "keep_events", "is out of range");
  archive.Field("max_keys", definition.max_keys);
  archive.Require(definition.max_keys >= 1 && definition.max_keys <= kMostKeys, "max_keys",
                  "is out of range");
  archive.Embedded("options", definition.options);
}

std::string DefinitionToJson(const Definition& definition) {
  return Archive::Write(definition, Archive::Encoding::kJson);
}

Definition DefinitionFromJson(std::string_view json, int columns) {
  auto definition = Archive::Read<Definition>(json, Archive::Encoding::kJson, kSubject);
  const auto listed = [&](int place) { return place >= 0 && place < columns; };
  if (!std::ranges::all_of(definition.inputs, listed) ||
      !std::ranges::all_of(definition.per, listed) ||
      !std::ranges::all_of(definition.row_key, listed) || !listed(definition.label.value_or(0))) {
    FailDocument(kSubject, "it refers to a column that its trigger does not list");
  }
  return definition;
}

EvolveSettings SettingsOf(const Definition& definition, const std::optional<std::string>& label) {
  Json options = ParseJson(definition.options, Fault::kDamagedValue, kSubject);
  if (label && options.is_object()) options["label"] = *label;
  return ParseEvolveSettings(options.dump());
}

Definition Define(const Request& request, std::span<const Field> fields,
                  std::vector<std::string>& columns) {
  Definition definition;
  OptionReader reader(request.options);
  reader.Whole("keep_events", 0, kMostEvents, definition.keep_events);
  reader.Whole("max_keys", 1, kMostKeys, definition.max_keys);
  EvolveSettings settings = ReadEvolveSettings(reader);
  reader.OnlyIf(!request.per.empty(), {"max_keys"}, "with \"per\"");
  Json options = Json::parse(settings.given);
  for (const char* name : {"keep_events", "max_keys", "inputs", "ignore", "label"}) {
    options.erase(name);
  }
  definition.options = options.dump();

  CheckKeyColumns(request.per, fields, "per");
  CheckKeyColumns(request.row_key, fields, "row_key");
  if (request.backfill_by) FindField(fields, *request.backfill_by, "\"backfill_by\"");
  ApplyInputs(request, settings);
  const Evolver evolver(settings, ChooseEvolvingColumns(settings, fields).inputs);

  const auto place_of = [&](const std::string& name) {
    const auto place = static_cast<int>(std::ranges::find(columns, name) - columns.begin());
    if (place == Count(columns)) columns.push_back(name);
    return place;
  };
  for (const Column& input : evolver.inputs()) definition.inputs.push_back(place_of(input.name));
  for (const std::string& name : request.per) definition.per.push_back(place_of(name));
  for (const std::string& name : request.row_key) definition.row_key.push_back(place_of(name));
  if (settings.label) definition.label = place_of(*settings.label);
  return definition;
}

}  // namespace granular::stream
