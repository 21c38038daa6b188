#include "core/cluster/whitening.h"

#include "core/base/linear_algebra.h"
// linear_algebra.h has to come before Eigen.
#include <Eigen/Cholesky>

#include "core/base/cancel.h"
#include "core/base/statistics.h"

namespace granular {
namespace {

constexpr int kMostFullFeatures = 64;

}  // namespace

Whitening::Whitening(const Matrix& residuals, std::span<const double> diagonal, double mass)
    : deviations_(diagonal.begin(), diagonal.end()) {
  PollCancel();
  const int d = residuals.columns();
  if (d <= kMostFullFeatures) {
    RowMajorMatrix scatter = AsEigen(residuals).transpose() * AsEigen(residuals);
    for (int j = 0; j < d; ++j) scatter(j, j) += diagonal[j] + 1e-12 * scatter(j, j);
    const Eigen::LLT<RowMajorMatrix> root(scatter / mass);
    inverse_root_ = Matrix(d, d);
    AsEigen(inverse_root_) = root.matrixL().solve(RowMajorMatrix::Identity(d, d));
    for (int j = 0; j < d; ++j) log_volume_ -= std::log(inverse_root_[j][j]);
    return;
  }
  for (int i = 0; i < residuals.rows(); ++i) {
    for (int j = 0; j < d; ++j) deviations_[j] += Square(residuals[i][j]);
  }
  for (double& deviation : deviations_) {
    deviation = std::sqrt(deviation / mass);
    log_volume_ += std::log(deviation);
  }
}

Matrix Whitening::Apply(Matrix rows) const {
  PollCancel();
  if (inverse_root_.rows() > 0) {
    AsEigen(rows) = AsEigen(rows) * AsEigen(inverse_root_).transpose();
    return rows;
  }
  for (int i = 0; i < rows.rows(); ++i) {
    std::ranges::transform(rows[i], deviations_, rows[i].begin(), std::divides());
  }
  return rows;
}

}  // namespace granular
