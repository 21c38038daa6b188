#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// The row's label if the model learns labels, and else its cluster.
std::string EvolvingSql(const Model& model);

}  // namespace granular
