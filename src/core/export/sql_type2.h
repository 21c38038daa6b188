#pragma once

#include <string>

#include "core/export/sql_features.h"

// Type-2 inference in SQL, for models whose type-2 rules give the answer.
namespace granular {

// The middle of the type-reduced interval.
std::string Type2Output(const Type2RuleBase& base, SqlFeatures& features, SqlSteps& steps);

// One name for each label: its Nie-Tan grade.
Strings Type2Probabilities(const Type2RuleBase& base, int labels, SqlFeatures& features,
                           SqlSteps& steps);

}  // namespace granular
