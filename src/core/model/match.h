#pragma once

#include <span>
#include <vector>

#include "core/table/input.h"
#include "core/table/plan.h"

namespace granular {

// For each input, the field that gives its values, or -1 if it is not used. Fields match by name
// or, if they are the nameless f1, f2, ... of ROW(...), by position.
std::vector<int> MatchInputs(std::span<const Input> inputs, std::span<const Field> fields);

}  // namespace granular
