#pragma once

#include <vector>

#include "core/table/table.h"

namespace granular {

// Features in which distance means unlikeness: numbers are scaled by their range, after taking the
// logarithm of skewed ones. Gaps get no feature, or they would form clusters of their own, and an
// input that is mostly gaps is left out. Records levels and what is left out in the table.
std::vector<Feature> LearnClusterFeatures(const Plan& plan, Table& table);

}  // namespace granular
