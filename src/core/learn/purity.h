#pragma once

#include "core/learn/draft.h"
#include "core/learn/problem.h"

namespace granular {

// What RuleGradient::SetTargetCosts takes: `weight` times the log loss of a target under each
// rule's own spread of targets, on the first `rows` rows. Without this cost a line is the cheapest
// way to tell targets apart, and a rule's rows are then as mixed as the table's.
Grid<float> PurityCosts(const Draft& draft, const Problem& problem, int rows, double weight);

}  // namespace granular
