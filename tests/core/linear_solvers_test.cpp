#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/optimize/least_squares.h"
#include "core/optimize/ridge.h"
#include "support.h"

namespace granular::test {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

Matrix RandomMatrix(int rows, int columns, Random& random) {
  Matrix matrix(rows, columns);
  for (double& value : matrix.flat()) value = random.Normal();
  return matrix;
}

Matrix Product(const Matrix& a, const Matrix& b) {
  Matrix product(a.rows(), b.columns());
  for (int i = 0; i < a.rows(); ++i) {
    for (int k = 0; k < b.rows(); ++k) {
      for (int j = 0; j < b.columns(); ++j) product[i][j] += a[i][k] * b[k][j];
    }
  }
  return product;
}

Matrix Transposed(const Matrix& a) {
  Matrix result(a.columns(), a.rows());
  for (int i = 0; i < a.rows(); ++i) {
    for (int j = 0; j < a.columns(); ++j) result[j][i] = a[i][j];
  }
  return result;
}

std::vector<double> Flat(const Matrix& matrix) {
  return {matrix.flat().begin(), matrix.flat().end()};
}

TEST(LeastSquares, FitsATextbookLine) {
  Matrix a(4, 2);
  Matrix b(4, 1);
  std::ranges::copy(std::array{1, 1, 1, 2, 1, 3, 1, 4}, a.data());
  std::ranges::copy(std::array{6, 5, 7, 10}, b.data());
  EXPECT_THAT(Flat(MinimumNormLeastSquares(a, b)), Pointwise(DoubleNear(1e-12), {3.5, 1.4}));
}

// Penrose's four conditions hold for the pseudo-inverse and for no other matrix.
TEST(LeastSquares, SolvingForTheIdentityGivesThePseudoInverse) {
  Random random(1);
  for (const auto& [rows, columns, rank] : {std::tuple{1, 1, 1},
                                            {1, 5, 1},
                                            {30, 6, 6},
                                            {6, 30, 6},
                                            {20, 12, 5},
                                            {12, 20, 5},
                                            {90, 70, 66}}) {
    SCOPED_TRACE(fmt::format("{} by {} of rank {}", rows, columns, rank));
    const Matrix left = RandomMatrix(rows, rank, random);
    const Matrix a = Product(left, RandomMatrix(rank, columns, random));
    Matrix identity(rows, rows);
    for (int i = 0; i < rows; ++i) identity[i][i] = 1;
    const Matrix x = MinimumNormLeastSquares(a, identity);
    const Matrix ax = Product(a, x);
    const Matrix xa = Product(x, a);
    EXPECT_THAT(Flat(Product(ax, a)), Pointwise(DoubleNear(1e-9), Flat(a)));
    EXPECT_THAT(Flat(Product(xa, x)), Pointwise(DoubleNear(1e-9), Flat(x)));
    EXPECT_THAT(Flat(Transposed(ax)), Pointwise(DoubleNear(1e-9), Flat(ax)));
    EXPECT_THAT(Flat(Transposed(xa)), Pointwise(DoubleNear(1e-9), Flat(xa)));
  }
}

TEST(LeastSquares, TinySingularValuesCountAsZero) {
  Matrix a(3, 3);
  a[0][0] = 1;
  a[1][1] = 1e-8;
  a[2][2] = 1e-12;
  EXPECT_THAT(Flat(MinimumNormLeastSquares(a, Matrix(3, 1, 1))),
              Pointwise(DoubleNear(1e-6), {1.0, 1e8, 0.0}));
  EXPECT_EQ(Flat(MinimumNormLeastSquares(Matrix(3, 2), Matrix(3, 1, 1))), std::vector({0.0, 0.0}));
}

TEST(Ridge, RecoversANoiselessLineAndIgnoresRowsOfNoWeight) {
  Random random(2);
  const Matrix z = RandomMatrix(60, 3, random);
  std::vector<double> y;
  std::vector<double> weights;
  for (int i = 0; i < 50; ++i) {
    weights.push_back(i % 10 == 0 ? 0 : 0.5 + random.Uniform());
    y.push_back(weights.back() == 0 ? 99 : 2 * z[i][0] - 0.5 * z[i][2] + 7);
  }
  EXPECT_THAT(Ridge(z, y, weights), Pointwise(DoubleNear(1e-6), {2.0, 0.0, -0.5, 7.0}));
}

// At a ridge solution the residuals sum to zero, and their product with each feature is one and the
// same multiple of its slope.
TEST(Ridge, MeetsTheConditionsForAMinimum) {
  Random random(3);
  for (const auto& [rows, features] : {std::pair{40, 8}, {12, 30}}) {
    const Matrix z = RandomMatrix(rows, features, random);
    std::vector<double> y(rows);
    for (int i = 0; i < rows; ++i) y[i] = z[i][0] + 2 * random.Normal();
    const std::vector<double> line = Ridge(z, y, std::vector<double>(rows, 1));
    std::vector<double> products(features + 1);
    for (int i = 0; i < rows; ++i) {
      const double residual =
          y[i] - std::inner_product(z[i].begin(), z[i].end(), line.begin(), line.back());
      for (int j = 0; j < features; ++j) products[j] += residual * z[i][j];
      products.back() += residual;
    }
    const double penalty = products[0] / line[0];
    EXPECT_GT(penalty, 1e-3 * rows);
    EXPECT_NEAR(products.back(), 0, 1e-9);
    for (int j = 0; j < features; ++j) EXPECT_NEAR(products[j], penalty * line[j], 1e-8);
  }
}

}  // namespace
}  // namespace granular::test
