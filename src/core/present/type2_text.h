#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// A type-2 rule as a sentence: "IF ... THEN expect 4.1 below to 6.3 above the estimate".
std::string Type2RuleText(const Model& model, int rule);

}  // namespace granular
