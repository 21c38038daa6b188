#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// "age is low (3 to 14)", "channel is mostly web".
std::string ConditionText(const Model& model, const Condition& condition);

// "IF ... THEN outcome", for one of this many rules.
std::string Sentence(const Model& model, int rules, const Portrait& portrait,
                     const std::string& outcome);

// The rule as a sentence that a person can read aloud.
std::string RuleText(const Model& model, int rule);

}  // namespace granular
