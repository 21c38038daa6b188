#include "core/optimize/least_squares.h"

#include "core/base/cancel.h"
#include "core/base/linear_algebra.h"
#include "core/base/statistics.h"
// Eigen comes after linear_algebra.h, which configures it.
#include <Eigen/Householder>
#include <Eigen/Jacobi>

// Eigen's SVD can run for minutes at the sizes allowed here and cannot be cancelled. So its
// reflections and rotations are applied step by step: a pivoted QR, then one-sided Jacobi.
namespace granular {
namespace {

constexpr double kRankTolerance = 1e-10;
constexpr int kMostSweeps = 60;

// Reflects the rows of [a b] until a, with its columns in `order`, is triangular. Returns the
// number of rows in which more than rounding error is left.
int Triangulate(Eigen::MatrixXd& system, std::vector<int>& order) {
  const int unknowns = Count(order);
  const int rows = static_cast<int>(system.rows());
  std::vector<double> norms(unknowns);
  for (int j = 0; j < unknowns; ++j) norms[j] = system.col(j).squaredNorm();
  const double negligible = 1e-28 * norms[ArgMax(norms)];
  int k = 0;
  for (; k < std::min(rows, unknowns); ++k) {
    const int pivot = k + ArgMax(std::span(norms).subspan(k));
    if (norms[pivot] <= negligible) break;
    system.col(k).swap(system.col(pivot));
    std::swap(order[k], order[pivot]);
    Eigen::VectorXd essential(rows - k - 1);
    double tau = 0;
    double beta = 0;
    system.col(k).tail(rows - k).makeHouseholder(essential, tau, beta);
    for (int j = k; j < system.cols(); ++j) {
      PollCancel();
      double scratch = 0;
      system.col(j).tail(rows - k).applyHouseholderOnTheLeft(essential, tau, &scratch);
      if (j < unknowns) norms[j] = system.col(j).tail(rows - k - 1).squaredNorm();
    }
  }
  return k;
}

// Rotates pairs of columns until their first `unknowns` entries are orthogonal.
void Orthogonalize(Eigen::MatrixXd& equations, int unknowns) {
  const auto left = [&](Eigen::Index i) { return equations.col(i).head(unknowns); };
  bool rotated = true;
  for (int sweep = 0; rotated && sweep < kMostSweeps; ++sweep) {
    rotated = false;
    Eigen::VectorXd squares = equations.topRows(unknowns).colwise().squaredNorm();
    for (Eigen::Index p = 0; p < equations.cols(); ++p) {
      for (Eigen::Index q = p + 1; q < equations.cols(); ++q) {
        PollCancel();
        const double pp = squares[p];
        const double qq = squares[q];
        const double pq = left(p).dot(left(q));
        if (Square(pq) <= 1e-24 * pp * qq) continue;
        Eigen::JacobiRotation<double> rotation;
        rotation.makeJacobi(pp, pq, qq);
        equations.applyOnTheRight(p, q, rotation);
        squares[p] = left(p).squaredNorm();
        squares[q] = left(q).squaredNorm();
        rotated = true;
      }
    }
  }
}

}  // namespace

Matrix MinimumNormLeastSquares(const Matrix& a, const Matrix& b) {
  const int unknowns = a.columns();
  Eigen::MatrixXd system(a.rows(), unknowns + b.columns());
  for (int i = 0; i < a.rows(); ++i) {
    PollCancel();
    system.row(i) << AsEigen(a).row(i), AsEigen(b).row(i);
  }
  std::vector<int> order = Indices(unknowns);
  Eigen::MatrixXd equations(system.cols(), Triangulate(system, order));
  for (Eigen::Index i = 0; i < equations.cols(); ++i) {
    PollCancel();
    equations.col(i) = system.row(i);
  }
  Orthogonalize(equations, unknowns);

  // Orthogonal equations are solved one by one, and their norms are the singular values.
  const Eigen::VectorXd squares = equations.topRows(unknowns).colwise().squaredNorm();
  Matrix x(unknowns, b.columns());
  for (Eigen::Index i = 0; i < equations.cols(); ++i) {
    PollCancel();
    if (squares[i] <= Square(kRankTolerance) * squares.maxCoeff()) continue;
    for (int j = 0; j < unknowns; ++j) {
      for (int k = 0; k < b.columns(); ++k) {
        x[order[j]][k] += equations(j, i) * equations(unknowns + k, i) / squares[i];
      }
    }
  }
  return x;
}

}  // namespace granular
