#include <gtest/gtest.h>

#include "support.h"

namespace granular::test {
namespace {

constexpr const char* kOneRule = R"({"max_rules": 1})";

struct Population {
  const char* name;
  int inputs;
  int rows;
  double (*draw)(Random&);

  Dataset Sample(int count, uint64_t seed) const {
    const auto draw_record = [&](Random& random) {
      Record record(inputs + 1);
      for (Value& value : record) value.number = draw(random);
      return record;
    };
    return Generate(NumberedNames(inputs, "y"), count, draw_record, seed);
  }
};

double Normal(Random& random) { return random.Normal(); }
double Uniform(Random& random) { return random.Uniform(); }
double Skewed(Random& random) { return std::exp(random.Normal()); }
double Coin(Random& random) { return random.Index(2); }

class AnomalyScale : public ::testing::TestWithParam<Population> {};

TEST_P(AnomalyScale, OrdinaryRowsScoreLowAndOneWildColumnHigh) {
  const Population& population = GetParam();
  const Dataset fresh = population.Sample(5000, 2);
  Asker asker(FitModel(population.Sample(population.rows, 1), kOneRule), fresh.fields);
  std::vector<double> scores;
  scores.reserve(fresh.records.size());
  for (const Record& record : fresh.records) scores.push_back(asker.Anomaly(record));
  scores = Sorted(scores);
  EXPECT_LT(Quantile(scores, 0.75), 1.1);
  // A true rate of 1 in 1,000 gives 5, and more than 10 about once in 70 tries.
  EXPECT_LE(std::ranges::count_if(scores, [](double score) { return score > 3; }), 10);

  Record odd = fresh.records.front();
  odd.front().number = 1000;
  EXPECT_GT(asker.Anomaly(odd), 3);
}

INSTANTIATE_TEST_SUITE_P(Populations, AnomalyScale,
                         ::testing::Values(Population{"OneNormal", 1, 2000, Normal},
                                           Population{"FewRows", 4, 60, Normal},
                                           Population{"ManyNormal", 50, 1000, Normal},
                                           Population{"Uniform", 5, 1000, Uniform},
                                           Population{"Skewed", 5, 2000, Skewed},
                                           Population{"FewSkewed", 5, 200, Skewed},
                                           Population{"Coins", 12, 500, Coin}),
                         [](const auto& each) { return each.param.name; });

TEST(Anomaly, ANewCombinationOfOrdinaryValuesScoresHigh) {
  const Dataset data = Generate({"a", "b", "y"}, 2000, [](Random& random) -> Record {
    const double place = 20.0 * random.Index(2);
    return {place + random.Normal(), place + random.Normal(), random.Normal()};
  });
  Asker asker(FitModel(data, kOneRule), data.fields);
  EXPECT_LT(asker.Anomaly({20.0, 20.0}), 1);
  EXPECT_GT(asker.Anomaly({0.0, 20.0}), 3);
  EXPECT_GT(asker.Anomaly({10.0, 10.0}), 3);
}

TEST(Anomaly, RisesWithTheDistance) {
  const Dataset data = Population{"", 2, 0, Normal}.Sample(500, 1);
  Asker asker(FitModel(data, kOneRule), data.fields);
  double last = 0;
  for (const double x : {4.0, 8.0, 100.0, 1e6, 1e30}) {
    const double score = asker.Anomaly({x, 0.0});
    EXPECT_GT(score, last) << x;
    last = score;
  }
}

TEST(Anomaly, ABrokenCorrelationScoresHigh) {
  const Dataset data = Generate({"a", "b", "y"}, 3000, [](Random& random) -> Record {
    const double a = random.Normal();
    return {a, a + 0.05 * random.Normal(), random.Normal()};
  });
  Asker asker(FitModel(data, kOneRule), data.fields);
  EXPECT_LT(asker.Anomaly({1.0, 1.0}), 1);
  EXPECT_GT(asker.Anomaly({1.0, -1.0}), 3);
}

}  // namespace
}  // namespace granular::test
