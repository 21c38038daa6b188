#pragma once

#include <vector>

#include "core/cluster/shapes.h"
#include "core/table/table.h"

namespace granular {

// Features in which distance means unlikeness: numbers are scaled by their range, after taking the
// logarithm of skewed ones. Gaps get no feature, or they would form clusters of their own, and an
// input that is mostly gaps is left out. Records levels and what is left out in the table.
std::vector<Feature> LearnClusterFeatures(const Plan& plan, Table& table);

// `z` holds the features of some rows, with no gaps.
Grain MeasureGrain(std::span<const Feature> features, const Matrix& z, uint64_t seed);

}  // namespace granular
