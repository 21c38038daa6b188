#include "core/cluster/gravity.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "core/cluster/hierarchy.h"
#include "support.h"

namespace granular::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

Matrix ExamplePoints() {
  Matrix points(5, 1);
  std::ranges::copy(std::array{-1.0, -0.8, -0.4, 0.6, 1.0}, points.data());
  return points;
}

std::vector<double> Coordinates(const Bodies& bodies) {
  return {bodies.positions.flat().begin(), bodies.positions.flat().end()};
}

// On a coarse grid, so that ties and equal points are common.
Matrix AnyPoints() {
  Matrix points(*rc::gen::inRange(1, 70), *rc::gen::inRange(1, 5));
  Random random(*rc::gen::arbitrary<uint64_t>());
  for (double& value : points.flat()) value = random.Index(9) / 4.0 - 1;
  return points;
}

// The mass, then its moment in each dimension.
std::vector<double> Moments(const Bodies& bodies) {
  std::vector<double> moments(bodies.positions.columns() + 1);
  for (int i = 0; i < bodies.count(); ++i) {
    moments[0] += bodies.masses[i];
    for (int j = 1; j < Count(moments); ++j) {
      moments[j] += bodies.masses[i] * bodies.positions[i][j - 1];
    }
  }
  return moments;
}

TEST(Gravity, FollowsTheWorkedExampleSweepBySweep) {
  Bodies bodies{ExamplePoints(), std::vector<double>(5, 100)};
  const Forces forces = MeasureForces(bodies, 0);
  EXPECT_THAT(forces.densities,
              Pointwise(DoubleNear(50), {28.42e4, 32.07e4, 10.54e4, 8.15e4, 7.32e4}));
  Sweep(bodies, forces, 0.6);
  EXPECT_THAT(Coordinates(bodies), Pointwise(DoubleNear(1e-12), {-0.9, -0.4, 0.8}));

  const Bodies last = PublishedGravity(ExamplePoints(), 0.6, 1);
  EXPECT_THAT(Coordinates(last), Pointwise(DoubleNear(1e-12), {-2.2 / 3, 0.8}));
  EXPECT_THAT(last.masses, ElementsAre(300, 200));
  EXPECT_THAT(AssignByPull(ExamplePoints(), last), ElementsAre(0, 0, 0, 1, 1));
}

TEST(Gravity, TheHeavierBodyPullsFromFurtherAway) {
  Bodies bodies{Matrix(2, 1), {9, 1}};
  bodies.positions[1][0] = 4;
  Matrix points(3, 1);
  std::ranges::copy(std::array{2.9, 3.0, 3.1}, points.data());
  EXPECT_THAT(AssignByPull(points, bodies), ElementsAre(0, 0, 1));
}

TEST(Hierarchy, CutsTheWorkedExampleIntoThePublishedCentres) {
  const Hierarchy hierarchy(ExamplePoints());
  std::vector<std::pair<int, int>> merges;
  for (const Merge& merge : hierarchy.merges()) merges.emplace_back(merge.absorber, merge.absorbed);
  EXPECT_EQ(merges, (std::vector<std::pair<int, int>>{{1, 0}, {3, 4}, {1, 2}, {1, 3}}));
  EXPECT_THAT(Coordinates(hierarchy.Cut(2)), Pointwise(DoubleNear(1e-12), {-2.2 / 3, 0.8}));
}

RC_GTEST_PROP(Gravity, ASweepConservesMassAndItsCentre, ()) {
  Bodies bodies{AnyPoints(), {}};
  const int count = bodies.positions.rows();
  for (int i = 0; i < count; ++i) bodies.masses.push_back(1 + i % 7);
  const std::vector<double> before = Moments(bodies);
  const std::vector<Merge> merges =
      Sweep(bodies, MeasureForces(bodies, 0.01), *rc::gen::element(0.1, 0.3, 1.0, 5.0));
  const std::vector<double> after = Moments(bodies);
  for (size_t j = 0; j < before.size(); ++j) RC_ASSERT(std::abs(after[j] - before[j]) < 1e-10);

  std::set<int> involved;
  for (const Merge& merge : merges) involved.insert({merge.absorber, merge.absorbed});
  RC_ASSERT(involved.size() == 2 * merges.size());
  RC_ASSERT(bodies.count() == count - Count(merges));
}

RC_GTEST_PROP(Gravity, NoTwoFinalBodiesAreWithinTheRadius, ()) {
  const Matrix points = AnyPoints();
  const double radius = *rc::gen::element(0.1, 0.3, 1.0, 5.0);
  const Bodies bodies = PublishedGravity(points, radius, 1);
  RC_ASSERT(Moments(bodies)[0] == 100.0 * points.rows());
  RC_ASSERT(std::ranges::min(MeasureForces(bodies, 0).nearest) >= Square(radius));
}

RC_GTEST_PROP(Hierarchy, AbsorbsEveryPointButOneExactlyOnce, ()) {
  const Matrix points = AnyPoints();
  const Hierarchy hierarchy(points);
  std::set<int> absorbed;
  for (const Merge& merge : hierarchy.merges()) {
    RC_ASSERT(!absorbed.contains(merge.absorber));
    RC_ASSERT(absorbed.insert(merge.absorbed).second);
  }
  RC_ASSERT(Count(absorbed) == points.rows() - 1);

  const int wanted = *rc::gen::inRange(1, 33);
  const int found = hierarchy.Cut(wanted).count();
  RC_ASSERT(found >= 1 && found <= wanted);
}

}  // namespace
}  // namespace granular::test
