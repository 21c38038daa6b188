#pragma once

#include "core/fuzzy/rule.h"
#include "core/learn/problem.h"

namespace granular {

// The one-rule model of the first rows of a problem: ridge or penalised logistic regression.
Rule LinearRule(const Problem& problem, int rows);

}  // namespace granular
