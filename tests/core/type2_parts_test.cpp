// The footprints, searches and calibration that the type-2 methods are made of.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/learn/conformal.h"
#include "core/learn/footprints.h"
#include "core/learn/relevance.h"
#include "core/optimize/population.h"
#include "core/optimize/size_regression.h"

namespace granular {
namespace {

TEST(Footprints, AJustifiableIntervalShrinksAsAlphaRises) {
  const std::vector<double> values = {9, 0, 2, 3, 4, 4.5, 5};
  EXPECT_EQ(JustifiableReach(values, 0), (Range{-4, 5}));
  EXPECT_EQ(JustifiableReach(values, 0.5), (Range{-2, 1}));
  EXPECT_EQ(JustifiableReach(values, std::log(4) + 0.01), (Range{-1, 0.5}));
  EXPECT_EQ(JustifiableReach(std::array{1.0, 1.0, 3.0}, 0), (Range{0, 2}));
}

// Of one rule for one input.
Type2Term PublishedTerm(const std::vector<double>& values, Footprint footprint, double zero = 0) {
  Matrix points(Count(values), 1);
  std::ranges::copy(values, points.data());
  Random random(0);
  return PublishedPremises(points, std::array{Range{zero, zero}}, footprint, 1, random)
      .at(0)
      .terms.at(0);
}

void ExpectRange(Range found, Range wanted) {
  EXPECT_NEAR(found.low, wanted.low, 1e-9);
  EXPECT_NEAR(found.high, wanted.high, 1e-9);
}

TEST(Footprints, VariationBlursSigmaByItsShareOfTheMean) {
  const std::vector<double> values = {0.4, 0.5, 0.6};
  ExpectRange(PublishedTerm(values, Footprint::kVariation).sigma, {0.08, 0.12});
  ExpectRange(PublishedTerm(values, Footprint::kVariation, 1.5).sigma, {0.09, 0.11});
  ExpectRange(PublishedTerm(values, Footprint::kVariation, 0.5).sigma, {0.001, 0.199});
}

TEST(Footprints, JustifiableBlursTheCenterByTheLopsidedness) {
  ExpectRange(PublishedTerm({0.2, 0.3, 0.7}, Footprint::kJustifiable).center, {0.1, 0.7});
}

TEST(Footprints, TwoSamplesGiveTheLeastAndTheGreatestSigma) {
  const std::vector<double> values = {0.4, 0.3, 0.5, 0.6, 0.6, 0.9};
  const Type2Term by_means = PublishedTerm(values, Footprint::kTwoSampleFcm);
  ExpectRange(by_means.center, {0.55, 0.55});
  ExpectRange(by_means.sigma, {0.1, 0.3});
  const Type2Term by_peak = PublishedTerm(values, Footprint::kTwoSampleSubtractive);
  ExpectRange(by_peak.center, {0.5, 0.5});
  ExpectRange(by_peak.sigma, {0.1, std::sqrt(0.21 / 2)});
  ExpectRange(PublishedTerm({0.5}, Footprint::kTwoSampleFcm).sigma, {0.01, 0.01});
}

std::vector<double> Search(bool by_swarm, const Cost& cost, int rounds, uint64_t seed) {
  Random random(seed);
  Matrix start(16, 3);
  for (double& x : start.flat()) x = 2 * random.Uniform() - 1;
  const std::vector<Range> box(3, {-1, 1});
  return by_swarm ? ParticleSwarm(cost, start, box, rounds, random)
                  : CuckooSearch(cost, start, box, rounds, 0.5, random);
}

TEST(PopulationSearch, FindsTheLeastCostWithinTheBox) {
  const Cost bowl = [](std::span<const double> x) {
    return Square(x[0] - 0.3) + Square(x[1] + 0.6) + Square(x[2] - 5);
  };
  for (const bool by_swarm : {true, false}) {
    const std::vector<double> best = Search(by_swarm, bowl, 100, 1);
    EXPECT_NEAR(best[0], 0.3, 0.01);
    EXPECT_NEAR(best[1], -0.6, 0.01);
    EXPECT_EQ(best[2], 1);
  }
}

RC_GTEST_PROP(PopulationSearch, ReturnsTheBestPointThatItMet, (uint64_t seed, bool by_swarm)) {
  const auto rugged = [](std::span<const double> x) {
    return std::sin(99 * x[0]) + std::sin(77 * x[1] * x[2]);
  };
  double least = kInfinity;
  const Cost cost = [&](std::span<const double> x) {
    least = std::min(least, rugged(x));
    return rugged(x);
  };
  const std::vector<double> best = Search(by_swarm, cost, 5, seed);
  RC_ASSERT(rugged(best) == least);
  RC_ASSERT(Search(by_swarm, cost, 5, seed) == best);
}

TEST(SizeRegression, FindsTheLogOfTheMeanSize) {
  Random random(0);
  Matrix design(4000, 1);
  std::vector<double> sizes;
  for (double& x : design.flat()) {
    x = random.Normal();
    sizes.push_back(-std::log(random.Uniform()) * std::exp(0.7 * x - 2));
  }
  const std::vector<double> weights(sizes.size(), 1);
  const std::vector<double> line = FitLogSize(design, sizes, weights, 1);
  EXPECT_NEAR(line[0], 0.7, 0.05);
  EXPECT_NEAR(line[1], -2, 0.05);
  EXPECT_NEAR(FitLogSize(design, sizes, weights, 1e7)[0], 0, 0.01);
}

TEST(Relevance, KeepsTheColumnsThatMatter) {
  Random random(0);
  Matrix z(500, 20);
  for (double& value : z.flat()) value = random.Normal();
  std::vector<double> sizes;
  std::vector<double> labels;
  for (int i = 0; i < z.rows(); ++i) {
    sizes.push_back(5 + z[i][3] + std::abs(z[i][17]));
    labels.push_back(z[i][8] + z[i][11] > 0 ? 1 : 0);
  }
  EXPECT_EQ(FeaturesMostCorrelated(z, sizes, 2), (std::vector{3, 17}));
  EXPECT_EQ(FeaturesMostSeparating(z, labels, 2), (std::vector{8, 11}));
}

// The scores are the ranks, from 1, in falling order.
Calibration OfRanks(const std::vector<double>& weights, double coverage) {
  std::vector<double> scores;
  for (int rank = Count(weights); rank > 0; --rank) scores.push_back(rank);
  return Conformalize(scores, weights, coverage);
}

TEST(Conformal, NineRowsReachNineTenthsAndNoMore) {
  const Calibration calibration = OfRanks(std::vector(9, 1.0), 0.9);
  EXPECT_EQ(calibration.ScoreAt(0.01), 1);
  EXPECT_EQ(calibration.ScoreAt(0.5), 5);
  EXPECT_EQ(calibration.ScoreAt(0.9), 9);
  EXPECT_EQ(calibration.ScoreAt(0.9001), kInfinity);
}

RC_GTEST_PROP(Conformal, KeepsFewScoresAndRoundsLevelsOnlyUp, (uint64_t seed)) {
  Random random(seed);
  const int rows = 100 + random.Index(8000);
  const double coverage = 0.5 + 0.48 * random.Uniform();
  const Calibration calibration = OfRanks(std::vector(rows, 1.0), coverage);
  const auto rank = [&](double level) { return std::ceil((rows + 1) * level); };
  RC_ASSERT(calibration.ScoreAt(coverage) == rank(coverage));
  const double level = 0.98 * random.Uniform();
  RC_ASSERT(Range({rank(level), rank(level + 0.005)}).Contains(calibration.ScoreAt(level)));
  RC_ASSERT(Count(calibration.scores) < 400);
}

TEST(Conformal, CountsRowsByWeightAndDistrustsOneHeavyRow) {
  std::vector<double> weights(1000, 1);
  std::fill_n(weights.begin(), 100, 9);
  EXPECT_NEAR(OfRanks(weights, 0.75).ScoreAt(0.75), 950, 1);
  weights.back() = 1e6;
  EXPECT_EQ(OfRanks(weights, 0.75).ScoreAt(0.75), kInfinity);
}

}  // namespace
}  // namespace granular
