#pragma once

#include "core/base/error.h"
#include "core/base/grid.h"

// Eigen's own assertion aborts, which would restart the server.
#define eigen_assert(condition) GRANULAR_CHECK(condition)  // NOLINT(readability-identifier-naming)
#include <Eigen/Core>

namespace granular {

using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<RowMajorMatrix> AsEigen(Matrix& matrix) {
  return {matrix.data(), matrix.rows(), matrix.columns()};
}

inline Eigen::Map<const RowMajorMatrix> AsEigen(const Matrix& matrix) {
  return {matrix.data(), matrix.rows(), matrix.columns()};
}

}  // namespace granular
