#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// The rule as a sentence that a person can read aloud.
std::string RuleText(const Model& model, int rule);

}  // namespace granular
