#pragma once

#include <span>
#include <vector>

#include "core/base/grid.h"

namespace granular {

// A line for the logarithm of the mean of positive sizes: gamma regression with a ridge penalty on
// the slopes, in which no one size pulls without limit. Gives the slopes and then the intercept.
// Its one decomposition cannot be cancelled, so keep to a few hundred columns.
std::vector<double> FitLogSize(const Matrix& design, std::span<const double> sizes,
                               std::span<const double> weights, double penalty);

}  // namespace granular
