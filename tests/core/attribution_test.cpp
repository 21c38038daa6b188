#include "core/model/attribution.h"

#include <gtest/gtest.h>

#include <bit>

#include "core/model/importance.h"
#include "support.h"

namespace granular::test {
namespace {

Dataset Interacting(int inputs, int rows) {
  return Generate(NumberedNames(inputs, "y"), rows, [&](Random& random) {
    Record record;
    for (int j = 0; j < inputs; ++j) record.emplace_back(2 * random.Uniform() - 1);
    const auto x = [&](int j) { return record[j % inputs].number; };
    record.emplace_back(3 * x(0) * x(1) * (x(2) + 1) + Square(x(3)) + x(4));
    return record;
  });
}

// By the definition, from what `predict` answers for every mixture of the row with each background
// row. Each feature must be an input.
std::vector<double> ExactShapley(Asker& asker, const Matrix& background, const Record& record) {
  const std::vector<Feature>& features = asker.model().features;
  const int inputs = Count(features);
  std::vector<double> worth(size_t{1} << inputs);
  for (unsigned mask = 0; mask < worth.size(); ++mask) {
    for (int i = 0; i < background.rows(); ++i) {
      Record mixed = record;
      for (int j = 0; j < inputs; ++j) {
        if ((mask >> j & 1) == 0) mixed[j] = features[j].Decode(background[i][j]);
      }
      worth[mask] += asker.Estimate(mixed) / background.rows();
    }
  }
  std::vector<double> values(inputs);
  for (unsigned mask = 0; mask + 1 < worth.size(); ++mask) {
    const int size = std::popcount(mask);
    const double weight =
        std::tgamma(size + 1) * std::tgamma(inputs - size) / std::tgamma(inputs + 1);
    for (int j = 0; j < inputs; ++j) values[j] += weight * (worth[mask | 1U << j] - worth[mask]);
  }
  return values;
}

Effects EffectsOf(Attribution& attribution, Asker& asker, const Record& record) {
  const Encoder& encoder = asker.Load(record).encoder();
  return attribution.Of({encoder.for_conditions(), encoder.for_lines()}, 0);
}

double DistanceFromExact(const Dataset& data, std::string_view options) {
  Asker asker(FitModel(data, options), data.fields);
  Attribution attribution(asker.model());
  double errors = 0;
  double sizes = 0;
  for (const Record& record : std::span(data.records).first(8)) {
    const std::vector<double> exact = ExactShapley(asker, attribution.background(), record);
    const Effects effects = EffectsOf(attribution, asker, record);
    for (int j = 0; j < Count(exact); ++j) {
      errors += Square(effects.by_player[j] - exact[j]);
      sizes += Square(exact[j]);
    }
  }
  return std::sqrt(errors / sizes);
}

TEST(Attribution, IsExactForThreeInputs) {
  const Dataset data = Interacting(3, 400);
  EXPECT_LT(DistanceFromExact(data, R"({"rules": 6})"), 1e-9);
  EXPECT_LT(DistanceFromExact(data, R"({"published": true, "method": "gt2_scaled"})"), 1e-9);
}

TEST(Attribution, IsCloseToExactForSix) {
  EXPECT_LT(DistanceFromExact(Interacting(6, 1000), R"({"rules": 12})"), 0.1);
}

TEST(Attribution, HasTheSameBitsOnEveryProcessor) {
  const Dataset data = Interacting(5, 300);
  Asker asker(FitModel(data, R"({"rules": 10})"), data.fields);
  std::vector<double> first;
  ForEachSimdTarget([&] {
    Attribution attribution(asker.model());
    const Effects effects = EffectsOf(attribution, asker, data.records[0]);
    if (first.empty()) first = effects.by_player;
    EXPECT_EQ(effects.by_player, first);
  });
}

// y = 3 a - b + 20 [kind is rare], of which one row in a hundred is.
Dataset Linear() {
  return Generate({"a", "b", "idle", "kind:text", "y"}, 1000, [row = 0](Random& random) mutable {
    const double a = random.Uniform();
    const double b = random.Uniform();
    const bool is_rare = row++ % 100 == 0;
    return Record{a, b, random.Normal(), is_rare ? "rare" : "usual",
                  3 * a - b + (is_rare ? 20 : 0)};
  });
}

TEST(Attribution, MeasuresALineFromTheMeansOfTheTrainingRows) {
  const Dataset data = Linear();
  Asker asker(FitModel(data, R"({"rules": 1})"), data.fields);
  const auto mean = [&](int column) {
    WeightedMean sum;
    for (const Record& record : data.records) sum.Add(record[column].number, 1);
    return sum.value();
  };
  Attribution attribution(asker.model());
  const Effects effects = EffectsOf(attribution, asker, {0.9, 0.2, 1.0, "rare", 0.0});
  EXPECT_NEAR(effects.baseline, mean(4), 0.01);
  EXPECT_NEAR(effects.by_player[0], 3 * (0.9 - mean(0)), 0.01);
  EXPECT_NEAR(effects.by_player[1], mean(1) - 0.2, 0.01);
  EXPECT_NEAR(effects.by_player[2], 0, 0.01);
  EXPECT_NEAR(effects.by_player[3], 20 * 0.99, 0.1);
}

TEST(Attribution, HasTheMeanAsBaselineWhereTinyDifferencesMatter) {
  std::vector<double> targets;
  const Dataset data = Generate({"a", "b", "y"}, 400, [&](Random& random) {
    const double a = random.Normal();
    const double y = random.Uniform();
    return Record{a, a + y / 100, targets.emplace_back(y * 10)};
  });
  Asker asker(FitModel(data, R"({"rules": 1})"), data.fields);
  Attribution attribution(asker.model());
  const Effects effects = EffectsOf(attribution, asker, {1.0, 1.005, 0.0});
  EXPECT_NEAR(effects.baseline, StandardScaling(targets).offset, 0.01);
  EXPECT_NEAR(effects.by_player[1], 1000, 150);
}

TEST(Importance, IsTheShareOfTheMeanAbsoluteEffectEvenOfARareLevel) {
  const std::vector<InputShare> shares = Importance(FitModel(Linear(), R"({"rules": 1})"));
  const double total = 0.75 + 0.396 + 0.25;
  const std::vector<std::pair<int, double>> wanted = {{0, 0.75}, {3, 0.396}, {1, 0.25}, {2, 0}};
  ASSERT_EQ(shares.size(), wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    EXPECT_EQ(shares[i].input, wanted[i].first);
    EXPECT_NEAR(shares[i].share, wanted[i].second / total, 0.02);
  }
}

TEST(Background, KeepsInputsCorrelatedAndHoldsNoTrainingValue) {
  const Dataset data = Generate({"a", "b", "y"}, 500, [](Random& random) {
    const double a = random.Normal();
    return Record{a, 0.1 * random.Normal() - a, random.Normal()};
  });
  const Model model = FitModel(data);
  WeightedMean correlation;
  for (const std::vector<double>& z : model.background) {
    correlation.Add(z[0] * z[1], 1);
    for (const Record& record : data.records) {
      EXPECT_GT(std::abs(model.features[0].Decode(z[0]) - record[0].number), 1e-9);
    }
  }
  EXPECT_LT(correlation.value(), -0.9);
}

}  // namespace
}  // namespace granular::test
