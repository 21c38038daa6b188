// Small streams whose results were worked out by an independent implementation.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "evolving_support.h"

namespace granular::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;
using testing::Pointwise;

auto IsNear(const Readings& wanted) { return Pointwise(DoubleNear(1e-6), wanted); }

TEST(EvolvingExample, PublishedCreatesExpandsShrinksSlidesAndMerges) {
  Evolver evolver = NewEvolver(2, R"({"published": true, "epsilon": 0.1, "rho": 0.15})");
  std::vector<Event> events;
  const auto after = [&](const Readings& row) {
    evolver.Learn(row, {}, &events);
    return evolver.State().published.value().granules;
  };
  EXPECT_THAT(after({0.5, 0.5})[0].outer, IsNear({0.1, 0.1}));

  const PublishedGranule expanded = after({0.58, 0.52})[0];
  EXPECT_THAT(expanded.center, IsNear({0.5, 0.5}));
  EXPECT_THAT(expanded.inner, IsNear({0.059, 0.05}));
  EXPECT_THAT(expanded.outer, IsNear({0.118, 0.1}));

  const PublishedGranule shrunk = after({0.52, 0.5})[0];
  EXPECT_THAT(shrunk.center, IsNear({0.51, 0.5}));
  EXPECT_THAT(shrunk.inner, IsNear({0.05, 0.05}));
  EXPECT_EQ(shrunk.inner_hits, 2);

  EXPECT_EQ(after({0.8, 0.5}).size(), 2);
  const std::vector<PublishedGranule> merged = after({0.63, 0.4});
  ASSERT_THAT(merged,
              ElementsAre(Field(&PublishedGranule::id, 1), Field(&PublishedGranule::id, 2)));
  EXPECT_THAT(merged[0].center, IsNear({0.55, 0.466667}));
  EXPECT_EQ(merged[0].inner_hits, 3);
  EXPECT_THAT(events, ElementsAre(Field(&Event::cluster_id, 1), Field(&Event::cluster_id, 2)));

  const BoxGrades grades = merged[0].GradesOf(Readings{0.56, 0.46});
  EXPECT_NEAR(grades.lower, 0.8, 1e-9);
  EXPECT_EQ(grades.upper, 1);
}

TEST(EvolvingExample, PublishedMergesByHull) {
  Evolver evolver =
      NewEvolver(1, R"({"published": true, "epsilon": 0.1, "rho": 0.2, "merge": "hull"})");
  for (const double x : {0.3, 0.45}) evolver.Learn(Readings{x});
  const Box box = evolver.Rules().at(0).box;
  EXPECT_THAT(box.center, IsNear({0.375}));
  EXPECT_THAT(box.inner, IsNear({0.125}));
  EXPECT_THAT(box.outer, IsNear({0.175}));
}

TEST(EvolvingExample, PublishedBalancesWidthsTowardsTheirMean) {
  Evolver evolver = NewEvolver(1, R"({"published": true, "epsilon": 0.1, "rho": 0.15})");
  // The last row widens the first inner box to 0.059, which leaves a mean of 0.0545.
  for (const double x : {0.2, 0.8, 0.28}) evolver.Learn(Readings{x});
  EXPECT_THAT(evolver.Rules().at(0).box.inner, IsNear({0.05765}));
  EXPECT_THAT(evolver.Rules().at(1).box.inner, IsNear({0.05135}));
}

TEST(EvolvingExample, DefaultFindsTwoClustersInRawUnits) {
  const std::vector<Readings> rows = {{10, 1000}, {20, 3000}, {11, 1100}, {19, 3000},
                                      {10, 900},  {21, 3100}, {9, 1000},  {20, 2900}};
  Evolver evolver = NewEvolver(2);
  Readings radii;
  const std::vector<DatedEvent> events = Teach(evolver, 16, [&](int row) {
    if (row >= 1 && row <= 3) radii.push_back(evolver.State().adaptive.value().radius);
    return rows[row % 8];
  });
  EXPECT_THAT(radii, IsNear({0.575, 0.658468, 0.627602}));

  const AdaptiveState state = evolver.State().adaptive.value();
  EXPECT_THAT(
      (Readings{state.rulers[0].spread, state.rulers[1].spread, state.radius, state.alignment}),
      IsNear({6.163448, 1171.198982, 0.375054, 0.491196}));
  ASSERT_EQ(state.granules.size(), 2);
  EXPECT_THAT(state.granules[0].center, IsNear({10, 1000}));
  EXPECT_THAT(state.granules[1].center, IsNear({20, 3000}));
  EXPECT_NEAR(state.granules[0].weight, 7.781572, 1e-6);
  EXPECT_THAT(state.granules[0].inner, IsNear({0.650010, 60.193312}));
  EXPECT_EQ(OfKind(events, EventKind::kBorn).size(), 2);

  EXPECT_EQ(evolver.Assign(Readings{11, 1020}), 1);
  EXPECT_EQ(evolver.Assign(Readings{40, 1000}), 2);
  EXPECT_NEAR(evolver.Rules()[0].box.GradesOf(Readings{11, 1020}).upper, 0.681989, 1e-6);
}

}  // namespace
}  // namespace granular::test
