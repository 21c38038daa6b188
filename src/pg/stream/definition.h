#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/evolve/settings.h"
#include "core/table/plan.h"
#include "pg/stream/limits.h"

namespace granular::stream {

// What a stream was asked to do. It is stored as JSON in a trigger whose UPDATE OF clause lists the
// columns, so that PostgreSQL follows renames, refuses drops and dumps it with the schema.
struct Definition {
  // Places in that list.
  std::vector<int> inputs;
  std::vector<int> per;
  std::vector<int> row_key;
  std::optional<int> label;

  int keep_events = kDefaultKeepEvents;
  int max_keys = kDefaultMaxKeys;
  std::string options = "{}";  // the learner's, without those that name columns
};

std::string DefinitionToJson(const Definition& definition);
Definition DefinitionFromJson(std::string_view json, int columns);

EvolveSettings SettingsOf(const Definition& definition, const std::optional<std::string>& label);

// The arguments of create_stream.
struct Request {
  std::optional<std::vector<std::string>> inputs;
  std::vector<std::string> per;
  std::vector<std::string> row_key;
  std::optional<std::string> backfill_by;
  std::string options;
};

// Checks the request against the table's fields, and fills in the list of columns.
Definition Define(const Request& request, std::span<const Field> fields,
                  std::vector<std::string>& columns);

}  // namespace granular::stream
