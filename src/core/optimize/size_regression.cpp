#include "core/optimize/size_regression.h"

#include "core/base/cancel.h"
#include "core/base/linear_algebra.h"
#include "core/base/statistics.h"
#include "core/kernels/gram.h"
// Eigen comes after linear_algebra.h, which configures it.
#include <Eigen/Cholesky>

namespace granular {
namespace {

constexpr int kRounds = 10;
constexpr double kStrongestPull = 5;

}  // namespace

std::vector<double> FitLogSize(const Matrix& design, std::span<const double> sizes,
                               std::span<const double> weights, double penalty) {
  const int d = design.columns();
  // Fisher scoring: the expected curvature does not depend on the line, so one factor serves.
  const Matrix gram = AugmentedGram(design, sizes, weights);
  Eigen::MatrixXd curvature = AsEigen(gram).topLeftCorner(d + 1, d + 1);
  curvature.diagonal().head(d).array() += penalty;
  const Eigen::LLT<Eigen::MatrixXd> factor(curvature);

  std::vector<double> result(d + 1);
  Eigen::Map<Eigen::VectorXd> line(result.data(), d + 1);
  line[d] = std::log(gram[d][d + 1] / gram[d][d]);
  for (int round = 0; round < kRounds; ++round) {
    PollCancel();
    Eigen::VectorXd pulls = AsEigen(design) * line.head(d);
    for (int i = 0; i < design.rows(); ++i) {
      pulls[i] =
          weights[i] * std::min(sizes[i] * std::exp(-pulls[i] - line[d]) - 1, kStrongestPull);
    }
    Eigen::VectorXd gradient(d + 1);
    gradient << AsEigen(design).transpose() * pulls - penalty * line.head(d), pulls.sum();
    line += factor.solve(gradient);
  }
  return result;
}

}  // namespace granular
