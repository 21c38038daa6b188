#include <gtest/gtest.h>

#include "support.h"

namespace granular::test {
namespace {

constexpr const char* kFewRules = R"({"max_rules": 4})";

Dataset Prices(int rows, uint64_t seed) {
  const auto draw = [](Random& random) -> Record {
    const double size = 10 * random.Uniform();
    const double age = random.Normal();
    return {size, age, 50 + 5 * size - 3 * age + random.Normal()};
  };
  return Generate({"size", "age", "y"}, rows, draw, seed);
}

TEST(WildValues, AFewTargetsOfAThousandTimesDoNoHarm) {
  for (const auto& [rows, typos] : {std::pair{40, 1}, {1000, 1}, {1000, 10}}) {
    Dataset data = Prices(rows, 1);
    for (int i = 0; i < typos; ++i) data.records[i].back().number *= i % 3 == 2 ? -1000 : 1000;
    Asker asker(FitModel(data, kFewRules), data.fields);
    // The noise is 1, and few rows add to it with or without a typo.
    EXPECT_LT(asker.Rmse(Prices(500, 2)), 1.1 + 8.0 / rows) << typos << " in " << rows;
    EXPECT_EQ(Count(asker.model().training.value_or(Training()).notes), 1);
  }
}

TEST(WildValues, AFewInputsOfAThousandTimesDoLittleHarm) {
  Dataset data = Prices(1000, 1);
  for (int i = 0; i < 3; ++i) data.records[i].front().number *= 1000;
  EXPECT_LT(Asker(FitModel(data, kFewRules), data.fields).Rmse(Prices(500, 2)), 1.5);
}

TEST(WildValues, ACodeOrATypoIsAnsweredAsAGapIs) {
  for (const double wild : {-999.0, 9999.0}) {
    Dataset data = Prices(1000, 1);
    for (int i = 0; i < 30; ++i) data.records[i].front().number = wild;
    Asker asker(FitModel(data, kFewRules), data.fields);
    EXPECT_LT(asker.Rmse(Prices(500, 2)), 1.15);
    EXPECT_EQ(asker.Estimate({wild, 0.5}), asker.Estimate({kNaN, 0.5}));
    EXPECT_NEAR(asker.Estimate({wild, 0.0}), 75, 8);
    EXPECT_GT(asker.Anomaly({wild, 0.0}), 3);
    EXPECT_EQ(Count(asker.model().training.value_or(Training()).notes), 1);
  }
}

TEST(WildValues, FarInputsWhoseTargetsFollowAreKept) {
  Dataset prices = Prices(1000, 1);
  prices.records[0] = {200.0, 0.0, 1050.0};
  prices.records[1] = {300.0, 0.0, 1550.0};
  const Dataset sizes =
      Generate({"x", "y:text"}, 1000, [row = 0](Random& random) mutable -> Record {
        const double x = ++row % 300 == 0 ? 500 + row : 10 * random.Uniform();
        return {x, x > 9 ? "large" : "small"};
      });
  for (const Model& model : {FitModel(prices), FitModel(sizes)}) {
    EXPECT_EQ(model.features.front().plausible, Range());
  }
}

TEST(WildValues, AHeavyTailKeepsItsMean) {
  const Dataset data = Generate({"x", "y"}, 4000, [](Random& random) -> Record {
    return {random.Normal(), std::exp(2 * random.Normal())};
  });
  Asker asker(FitModel(data, kFewRules), data.fields);
  double observed = 0;
  double estimated = 0;
  for (const Record& record : data.records) {
    observed += record.back().number;
    estimated += asker.Estimate(record);
  }
  EXPECT_NEAR(estimated / observed, 1, 0.1);
}

TEST(WildValues, RareClaimsAmongZerosAreNotTypos) {
  int row = 0;
  const Dataset data = Generate({"x", "y"}, 2000, [&](Random& random) -> Record {
    return {random.Normal(), ++row % 50 == 0 ? 4000 + 2000 * random.Uniform() : 0};
  });
  EXPECT_NEAR(Asker(FitModel(data, kFewRules), data.fields).Estimate({0.0}), 100, 25);
}

TEST(WildValues, ASmallSegmentOfLargeValuesIsLearned) {
  int row = 0;
  const Dataset data = Generate({"x", "plan:text", "y"}, 1000, [&](Random& random) -> Record {
    const bool is_large = ++row % 100 == 0;
    return {random.Normal(), is_large ? "enterprise" : (row % 2 == 0 ? "free" : "team"),
            (is_large ? 1000 : 1) * (10 + random.Uniform())};
  });
  Asker asker(FitModel(data, kFewRules), data.fields);
  EXPECT_NEAR(asker.Estimate({0.0, "enterprise"}), 10500, 500);
  EXPECT_NEAR(asker.Estimate({0.0, "team"}), 10.5, 5);
}

TEST(WildValues, TyposAmongRepeatedRowsOfAWideRangeDoNoHarm) {
  const auto draw = [](Random& random) -> Record {
    const double x = random.Index(101);
    return {x, std::exp(x / 15)};
  };
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const Dataset clean = Generate({"x", "y"}, 3000, draw, seed);
    Dataset data = clean;
    for (int i = 0; i < 15; ++i) data.records[i].back().number *= 1000;
    EXPECT_LT(Asker(FitModel(data), data.fields).Rmse(clean), 20) << "seed " << seed;
  }
}

}  // namespace
}  // namespace granular::test
