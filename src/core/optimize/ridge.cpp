#include "core/optimize/ridge.h"

#include "core/base/linear_algebra.h"
#include "core/base/statistics.h"
#include "core/kernels/gram.h"
// Eigen comes after linear_algebra.h, which configures it.
#include <Eigen/Eigenvalues>

namespace granular {

std::vector<double> Ridge(const Matrix& z, std::span<const double> y,
                          std::span<const double> weights) {
  const int d = z.columns();
  const double rows = Count(weights);
  const Matrix sums = AugmentedGram(z, y, weights);
  std::vector<double> line(d + 1);
  if (!(sums[d][d] > 0)) return line;
  const Eigen::MatrixXd moments = AsEigen(sums) / sums[d][d];
  const Eigen::VectorXd means = moments.col(d);
  const Eigen::MatrixXd covariance = moments - means * means.transpose();
  line[d] = means[d + 1];
  if (d == 0) return line;

  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(covariance.topLeftCorner(d, d));
  const Eigen::ArrayXd spectrum = solver.eigenvalues().array().max(0);
  const Eigen::ArrayXd signal = solver.eigenvectors().transpose() * covariance.col(d + 1).head(d);
  double best_score = kInfinity;
  double best_penalty = 10;
  for (int power = 1; power >= -9; --power) {
    const double penalty = std::pow(10.0, power);
    const Eigen::ArrayXd damped = spectrum + penalty;
    const double explained = (signal.square() * (damped + penalty) / damped.square()).sum();
    const double freedom = rows - 1 - (spectrum / damped).sum();
    const double score = std::max(covariance(d + 1, d + 1) - explained, 0.0) / Square(freedom);
    if (freedom >= 0.5 && score <= best_score) {
      best_score = score;
      best_penalty = penalty;
    }
  }
  Eigen::Map<Eigen::VectorXd> slopes(line.data(), d);
  slopes = solver.eigenvectors() * (signal / (spectrum + best_penalty)).matrix();
  line[d] -= slopes.dot(means.head(d));
  return line;
}

}  // namespace granular
