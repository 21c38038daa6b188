#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/cluster/fuzzy_c_means.h"
#include "core/cluster/subtractive.h"

namespace granular {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::UnorderedElementsAre;

Matrix OnALine(const std::vector<double>& values) {
  Matrix points(Count(values), 1);
  std::ranges::copy(values, points.data());
  return points;
}

std::vector<double> Values(const Matrix& points) {
  return {points.flat().begin(), points.flat().end()};
}

// Tight groups of these sizes at 0, 0.5 and 1.
Matrix Groups(const std::vector<int>& sizes) {
  Random random(1);
  std::vector<double> values;
  for (int group = 0; group < Count(sizes); ++group) {
    for (int i = 0; i < sizes[group]; ++i) values.push_back(group / 2.0 + 0.01 * random.Normal());
  }
  return OnALine(values);
}

auto Near(double value) { return DoubleNear(value, 0.02); }

TEST(SeedCenters, StopsWhenNoDistinctPointIsLeft) {
  Random random(0);
  EXPECT_THAT(Values(SeedCenters(OnALine({3, 1, 3, 1, 1, 7}), 5, random)),
              UnorderedElementsAre(1, 3, 7));
  EXPECT_EQ(SeedCenters(Matrix(4, 0), 5, random).rows(), 1);
}

TEST(FuzzyCMeans, FindsSeparateGroups) {
  const Matrix points = Groups({40, 30, 20});
  for (const double fuzziness : {1.5, 2.0, 2.5}) {
    Random random(0);
    EXPECT_THAT(Values(FuzzyCMeans(points, SeedCenters(points, 3, random), {fuzziness})),
                UnorderedElementsAre(Near(0), Near(0.5), Near(1)));
  }
}

TEST(FuzzyCMeans, CountsAWeightAsCopies) {
  const std::vector<double> weights = {3, 1, 1, 2};
  const Matrix weighted = FuzzyCMeans(OnALine({0, 1, 4, 6}), OnALine({1, 4}), {}, weights);
  const Matrix copied = FuzzyCMeans(OnALine({0, 0, 0, 1, 4, 6, 6}), OnALine({1, 4}), {});
  EXPECT_THAT(Values(weighted), testing::Pointwise(DoubleNear(1e-12), Values(copied)));
}

TEST(FuzzyCMeans, MembershipsFallWithTheSquaredDistance) {
  const Matrix points = OnALine({1, 3});
  const Matrix centers = OnALine({0, 3});
  EXPECT_THAT(Values(FuzzyMemberships(points, centers, 2)),
              testing::Pointwise(DoubleNear(1e-9), {0.8, 0.2, 0.0, 1.0}));
  EXPECT_NEAR(FuzzyMemberships(points, centers, 1.5)[0][0], 16.0 / 17, 1e-9);
  EXPECT_THAT(NearestCenters(points, centers), ElementsAre(0, 1));
}

TEST(Subtractive, TakesStrongPeaksInOrderAndLeavesWeakOnes) {
  const Matrix points = Groups({30, 2, 50});
  const auto centers = [&](const SubtractiveSettings& settings) {
    return Values(points.Rows(SubtractiveCenters(points, settings)));
  };
  EXPECT_THAT(centers({.radius = 0.2}), ElementsAre(Near(1), Near(0)));
  EXPECT_THAT(centers({.radius = 0.2, .most_centers = 3, .take_every_peak = true}),
              ElementsAre(Near(1), Near(0), Near(0.5)));
}

TEST(Subtractive, TakesAMiddlingPeakOnlyIfItIsFarFromTheCenters) {
  const std::vector<double> weights = {10, 4};
  EXPECT_THAT(SubtractiveCenters(OnALine({0, 1}), {}, weights), ElementsAre(0, 1));
  // The second point keeps 0.18 of the first's potential, and is 0.7 radii from it.
  const std::vector<double> close_weights = {10, 3.5};
  EXPECT_THAT(SubtractiveCenters(OnALine({0, 0.35}), {}, close_weights), ElementsAre(0));
}

TEST(Subtractive, GivesOneCenterForCopiesOfOnePoint) {
  EXPECT_THAT(SubtractiveCenters(OnALine({0.3, 0.3, 0.3}), {.take_every_peak = true}),
              ElementsAre(0));
}

}  // namespace
}  // namespace granular
