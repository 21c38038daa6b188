#pragma once

#include <span>
#include <vector>

#include "core/base/grid.h"

namespace granular {

// Ridge needs one eigendecomposition, which cannot be cancelled; at this size it takes 30 ms.
inline constexpr int kMaxRidgeFeatures = 200;

// The slopes and then the free intercept, from the first weights.size() rows. Generalised
// cross-validation chooses the penalty.
std::vector<double> Ridge(const Matrix& z, std::span<const double> y,
                          std::span<const double> weights);

}  // namespace granular
