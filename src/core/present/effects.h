#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// Both continue a sentence with what inputs add, or multiply the estimate or the odds by, the
// largest effects first. They are empty if nothing has an effect.

// From the line of a one-rule model.
std::string ScorecardEffects(const Model& model, const Portrait& portrait);

// From the slopes of one rule among several.
std::string RuleEffects(const Model& model, const Portrait& portrait);

}  // namespace granular
