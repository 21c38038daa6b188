#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// What each input of a one-rule model adds, or multiplies the estimate or the odds by, the largest
// effects first. It continues a sentence, and is empty if nothing has an effect.
std::string ScorecardEffects(const Model& model, const Portrait& portrait);

}  // namespace granular
