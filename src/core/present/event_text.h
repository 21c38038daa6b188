#pragma once

#include <span>
#include <string>

#include "core/evolve/event.h"
#include "core/table/column.h"

namespace granular {

// Such as "temp_c is 96.5; cluster 3 runs at 61 to 74". `inputs` are those of the evolver.
std::string ReasonFor(const Event& event, std::span<const Column> inputs);

}  // namespace granular
