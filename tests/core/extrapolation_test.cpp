#include <gtest/gtest.h>

#include "support.h"

namespace granular::test {
namespace {

Asker Trend(const std::function<double(double)>& shape) {
  const Dataset data = Generate({"x", "y"}, 500, [&](Random& random) -> Record {
    const double x = 100 * random.Uniform();
    return {x, shape(x) + 0.1 * random.Normal()};
  });
  return {FitModel(data, R"({"max_rules": 4})"), data.fields};
}

TEST(Extrapolation, ALineGoesOnJustOutsideTheData) {
  Asker asker = Trend([](double x) { return 2 * x - 50; });
  EXPECT_NEAR(asker.Estimate({110.0}), 170, 0.5);
  EXPECT_NEAR(asker.Estimate({-10.0}), -70, 0.5);
}

TEST(Extrapolation, EachEndFollowsItsOwnSlope) {
  Asker asker = Trend([](double x) { return std::abs(x - 50); });
  EXPECT_NEAR(asker.Estimate({110.0}), 60, 2.5);
  EXPECT_NEAR(asker.Estimate({-10.0}), 60, 2.5);
}

TEST(Extrapolation, FarAwayTheEstimateIsFlat) {
  Asker asker = Trend([](double x) { return 2 * x - 50; });
  EXPECT_EQ(asker.Estimate({1e4}), asker.Estimate({1e300}));
  EXPECT_LT(asker.Estimate({1e300}), 500);
  EXPECT_GT(asker.Estimate({-1e300}), -400);
}

TEST(Extrapolation, ATargetThatWasNeverNegativeStaysSo) {
  Asker asker = Trend([](double x) { return x + 1; });
  EXPECT_GE(asker.Estimate({-20.0}), 0);
}

}  // namespace
}  // namespace granular::test
