#pragma once

#include "core/base/grid.h"

namespace granular {

// From RuleGradient::TargetSums, counted in rows, to what SetTargetCosts takes: `weight` times the
// log loss of a target under each rule's own spread of targets. Without this cost a line is the
// cheapest way to tell targets apart, and a rule's rows are then as mixed as the table's.
Grid<float> PurityCosts(const Matrix& sums, bool has_labels, double weight);

}  // namespace granular
