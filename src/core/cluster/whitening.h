#pragma once

#include <span>

#include "core/base/grid.h"

namespace granular {

// A linear map under which the Mahalanobis distance of a covariance is the plain distance. Past 64
// features only the variances count: a full covariance takes cubic time, and more rows than we
// have.
class Whitening {
 public:
  // The covariance is the sum of r r' over the rows of `residuals`, plus the positive `diagonal`,
  // all divided by `mass`.
  Whitening(const Matrix& residuals, std::span<const double> diagonal, double mass);

  Matrix Apply(Matrix rows) const;

  // Half the logarithm of the covariance's determinant.
  double log_volume() const { return log_volume_; }

 private:
  std::vector<double> deviations_;
  Matrix inverse_root_;  // empty if only the variances count
  double log_volume_ = 0;
};

}  // namespace granular
