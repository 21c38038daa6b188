#pragma once

#include "core/base/grid.h"

namespace granular {

// The x of least norm among those that minimise |a x - b|, a column for each column of b. Singular
// values below 1e-10 of the largest count as zero.
Matrix MinimumNormLeastSquares(const Matrix& a, const Matrix& b);

}  // namespace granular
