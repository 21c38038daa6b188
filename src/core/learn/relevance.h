#pragma once

#include <span>
#include <vector>

#include "core/base/grid.h"

// Clusters mean little among hundreds of features, so type-2 rules of a wide table use only some.
// Both functions give at most `most` columns of z, in rising order.
namespace granular {

// Those whose value or size goes most with `values`.
std::vector<int> FeaturesMostCorrelated(const Matrix& z, std::span<const double> values, int most);

// Those whose means differ most between the labels.
std::vector<int> FeaturesMostSeparating(const Matrix& z, std::span<const double> labels, int most);

}  // namespace granular
