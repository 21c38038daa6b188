#include <gtest/gtest.h>

#include "support.h"

namespace granular::test {
namespace {

// One row in a thousand is a fault, and those lie 3.5 standard deviations out in `a`. A uniform
// sample of the size used below would hold eight of them.
Dataset Faults(int rows, uint64_t seed) {
  int row = 0;
  const auto draw = [&](Random& random) -> Record {
    const bool is_fault = ++row % 1000 == 0;
    return {random.Normal() + (is_fault ? 3.5 : 0), random.Normal(), is_fault ? "fault" : "fine"};
  };
  return Generate({"a", "b", "y:text"}, rows, draw, seed);
}

TEST(RareLabels, AreLearnedFromAllTheirRowsWithTrueProbabilities) {
  const Dataset data = Faults(100000, 1);
  Asker asker(FitModel(data, R"({"sample": 8000})"), data.fields);
  for (const double a : {1.5, 2.5, 3.5}) {
    const double p = asker.Probability({a, 0.0}, "fault");
    EXPECT_NEAR(std::log(p / (1 - p)), std::log(1 / 999.0) + 3.5 * a - Square(3.5) / 2, 1.2) << a;
  }
  double expected_faults = 0;
  for (const Record& record : Faults(30000, 2).records) {
    expected_faults += asker.Probability(record, "fault");
  }
  EXPECT_NEAR(expected_faults, 30, 12);
}

TEST(RareLabels, KeepTheirShareWhenNoInputTellsOfThem) {
  int row = 0;
  const Dataset data = Generate({"a", "y:text"}, 20000, [&](Random& random) -> Record {
    ++row;
    return {random.Normal(), row % 200 == 0 ? "rare" : (row % 4 == 1 ? "some" : "most")};
  });
  Asker asker(FitModel(data, R"({"sample": 600})"), data.fields);
  EXPECT_NEAR(asker.Probability({0.0}, "rare"), 0.005, 0.001);
  EXPECT_NEAR(asker.Probability({0.0}, "some"), 0.25, 0.02);
}

}  // namespace
}  // namespace granular::test
