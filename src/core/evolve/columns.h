#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/evolve/settings.h"
#include "core/table/plan.h"

namespace granular {

struct EvolvingColumns {
  std::vector<Column> inputs;                  // as Evolver takes them
  std::map<std::string, std::string> ignored;  // name and reason
};

// Chooses the numbers and booleans of a row, and checks the columns that the settings name.
EvolvingColumns ChooseEvolvingColumns(const EvolveSettings& settings,
                                      std::span<const Field> fields);

// Turns a row's first cells into the values that an evolver takes, with NaN for a missing one.
void ReadingsOf(Row row, std::span<const Column> inputs, std::span<double> readings);

}  // namespace granular
