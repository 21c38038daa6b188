#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// An engine in the FuzzyLite Language.
std::string FllText(const Model& model);

}  // namespace granular
