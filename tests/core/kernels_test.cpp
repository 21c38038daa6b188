#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/kernels/adam.h"
#include "core/kernels/gram.h"
#include "core/kernels/panel.h"
#include "support.h"

namespace granular::test {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

constexpr std::array kItemCounts = {1, 7, 8, 9, 33, 70};

Panel RandomPanel(int items, int dimensions, Random& random, double padding = 0) {
  Panel panel(items, dimensions, padding);
  for (int i = 0; i < items; ++i) {
    for (int j = 0; j < dimensions; ++j) panel(i, j) = 0.1 + 2 * random.Uniform();
  }
  return panel;
}

std::vector<double> ValuesOf(const Panel& panel) {
  return {panel.values().begin(), panel.values().end()};
}

// Close to the plain answer, and with the same bits on every target.
void ExpectEverywhere(const std::vector<double>& expected,
                      const std::function<std::vector<double>()>& compute) {
  const std::vector<double> best = compute();
  EXPECT_THAT(best, Pointwise(DoubleNear(1e-11), expected));
  ForEachSimdTarget([&] { EXPECT_EQ(compute(), best); });
}

TEST(Kernels, PanelSumsMatchPlainLoops) {
  Random random(1);
  for (const int items : kItemCounts) {
    const int dimensions = items % 6;
    const Panel centers = RandomPanel(items, dimensions, random);
    const Panel factors = RandomPanel(items, dimensions, random);
    const Panel starts = RandomPanel(items, 1, random);
    const std::array z = {0.5, -1.25, 0.1, 2.0, 1.0};
    std::vector<double> squares(items);
    std::vector<double> quartics(items);
    std::vector<double> firings = ValuesOf(starts);
    std::vector<double> lines = firings;
    for (int i = 0; i < items; ++i) {
      for (int j = 0; j < dimensions; ++j) {
        const double gap = z[j] - centers(i, j);
        squares[i] += gap * gap;
        quartics[i] += std::pow(gap * factors(i, j), 4);
        firings[i] -= std::pow(gap * factors(i, j), 2) / 2;
        lines[i] += factors(i, j) * z[j];
      }
    }
    const auto expect = [&](const std::vector<double>& expected, auto kernel,
                            const auto&... given) {
      ExpectEverywhere(expected, [&] {
        Panel out(items, 1, kNaN);
        kernel(given..., z.data(), out);
        return ValuesOf(out);
      });
    };
    expect(
        squares, [](auto&&... arguments) { SquaredDistances(arguments...); }, centers);
    expect(quartics, QuarticDistances, centers, factors);
    expect(firings, LogFirings, centers, factors, starts);
    expect(lines, LineValues, factors, starts);
  }
}

TEST(Kernels, SharesAreASoftmaxHoweverLowTheLogarithms) {
  Random random(2);
  for (const int items : kItemCounts) {
    for (const double scale : {1.0, -30.0, -1e3, -1e200}) {
      Panel logs = RandomPanel(items, 1, random, -kLargest);
      for (double& value : logs.values()) value *= scale;
      std::vector<double> expected = ValuesOf(logs);
      const double top = std::ranges::max(expected);
      double total = 0;
      for (double& value : expected) total += value = std::exp(value - top);
      for (double& value : expected) value /= total;
      ExpectEverywhere(expected, [&] {
        Panel shares = logs;
        SharesFromLogs(shares);
        return ValuesOf(shares);
      });
    }
  }
}

TEST(Kernels, AttractionMatchesAPlainLoop) {
  Random random(3);
  for (const int items : kItemCounts) {
    const Panel distances = RandomPanel(items, 1, random);
    const Panel masses = RandomPanel(items, 1, random);
    double pull = 0;
    for (int i = 0; i < items; ++i) pull += masses(i) / (distances(i) + 0.25);
    ExpectEverywhere({std::ranges::min(distances.values()), pull}, [&] {
      const Attraction attraction = Attract(distances, masses, 0.25);
      return std::vector{attraction.nearest, attraction.pull};
    });
  }
}

TEST(Kernels, GramMatchesAPlainLoop) {
  Random random(4);
  for (const auto& [rows, features] : {std::pair{1, 0}, {5, 6}, {300, 7}, {70, 19}}) {
    Matrix z(rows + 3, features);
    for (double& value : z.flat()) value = random.Normal();
    std::vector<double> y;
    std::vector<double> weights;
    Matrix expected(features + 2, features + 2);
    for (int i = 0; i < rows; ++i) {
      std::vector<double> v(z[i].begin(), z[i].end());
      v.insert(v.end(), {1, y.emplace_back(random.Normal())});
      const double weight = weights.emplace_back(random.Uniform());
      for (int a = 0; a < Count(v); ++a) {
        for (int b = 0; b < Count(v); ++b) expected[a][b] += weight * v[a] * v[b];
      }
    }
    ForEachSimdTarget([&] {
      const Matrix gram = AugmentedGram(z, y, weights);
      ASSERT_EQ(gram.flat().size(), expected.flat().size());
      for (size_t i = 0; i < gram.flat().size(); ++i) {
        ASSERT_NEAR(gram.data()[i], expected.data()[i], 1e-10) << z.columns() << " features";
      }
    });
  }
}

TEST(Kernels, AdamFindsThePenalisedMinimum) {
  // 1/2 (p - 1)^2 + strength / 2 (p + 1)^2 is least at (1 - strength) / (1 + strength).
  constexpr int kSize = 4 * kLaneStep;
  Adam::Floats strengths(kSize);
  std::iota(strengths.begin(), strengths.end(), 0.0F);
  ForEachSimdTarget([&] {
    Adam adam(kSize);
    adam.strengths = strengths;
    adam.anchors.assign(kSize, -1);
    Adam::Floats parameters(kSize);
    Adam::Floats gradient(kSize);
    for (int left = 400; left > 0; --left) {
      for (int i = 0; i < kSize; ++i) gradient[i] = parameters[i] - 1;
      adam.Step(parameters, gradient, 1e-4 * left, 1);
    }
    for (int i = 0; i < kSize; ++i) EXPECT_NEAR(parameters[i], (1.0 - i) / (1 + i), 1e-3);
  });
}

Dataset Waves() {
  return Generate({"a", "b", "y"}, 400, [](Random& random) -> Record {
    const double a = 6 * random.Uniform();
    const double b = random.Normal();
    return {a, b, std::sin(2 * a) + std::abs(b)};
  });
}

TEST(Kernels, AModelAnswersWithTheSameBitsOnEveryTarget) {
  const Dataset data = Waves();
  Asker asker(FitModel(data, R"({"rules": 11})"), data.fields);
  const auto answers = [&] {
    std::vector<double> all;
    for (const Record& record : data.records) {
      all.insert(all.end(), {asker.Estimate(record), asker.Anomaly(record)});
    }
    return all;
  };
  const std::vector<double> best = answers();
  ForEachSimdTarget([&] { EXPECT_EQ(answers(), best); });
}

TEST(Kernels, EveryTargetLearnsAGoodModel) {
  const Dataset data = Waves();
  ForEachSimdTarget(
      [&] { EXPECT_LT(Asker(FitModel(data, R"({"rules": 8})"), data.fields).Rmse(data), 0.3); });
}

}  // namespace
}  // namespace granular::test
