#pragma once

#include <span>

#include "core/base/grid.h"

namespace granular {

// The sum of weight * v v' over the first weights.size() rows, where v = [row of z, 1, y].
Matrix AugmentedGram(const Matrix& z, std::span<const double> y, std::span<const double> weights);

}  // namespace granular
