#include "core/kernels/rule_gradient.h"

#include <gtest/gtest.h>

#include "support.h"

namespace granular::test {
namespace {

struct Case {
  const char* name;
  RuleLayout layout;
  Objective objective;
  int rows;
};

// The loss as rule_gradient.h defines it, written out in double precision.
class PlainLoss {
 public:
  PlainLoss(const Case& shape, Random& random)
      : z(shape.rows, shape.layout.features), layout_(shape.layout), objective_(shape.objective) {
    for (double& value : z.flat()) value = random.Normal();
    for (int i = 0; i < shape.rows; ++i) {
      y.push_back(objective_.classify ? random.Index(std::max(layout_.outputs, 2))
                                      : random.Normal());
      weights.push_back(0.2 + random.Uniform());
    }
    target_costs =
        Grid<float>(layout_.rules, objective_.classify ? std::max(layout_.outputs, 2) : 3);
    for (float& cost : target_costs.flat()) cost = static_cast<float>(random.Uniform());
  }

  // The first call fixes the factors p (1 - p), which the gradient takes as constants.
  double operator()(const std::vector<double>& parameters) {
    const bool is_first = curvatures_.rows() == 0;
    if (is_first) curvatures_ = Matrix(z.rows(), layout_.outputs, 1);
    WeightedMean mean;
    for (int i = 0; i < z.rows(); ++i)
      mean.Add(RowLoss(parameters.data(), i, is_first), weights[i]);
    return mean.value();
  }

  Matrix z;
  std::vector<double> y;
  std::vector<double> weights;
  Grid<float> target_costs;

  std::vector<double> Shares(const double* p, int row) const {
    std::vector<double> shares;
    double total = 0;
    for (int r = 0; r < layout_.rules; ++r) {
      double log_firing = p[layout_.bias(r)];
      for (int j = 0; j < layout_.features; ++j) {
        const double u = p[layout_.u(r) + j];
        log_firing -= Square((u + u * u * u / 3) * (z[row][j] - p[layout_.center(r) + j])) / 2;
      }
      total += shares.emplace_back(std::exp(log_firing));
    }
    for (double& share : shares) share /= total;
    return shares;
  }

 private:
  double LineValue(const double* p, int row, int rule, int output) const {
    const double* shared = p + layout_.shared(output);
    const double* local = p + layout_.local(output, rule);
    double value = shared[layout_.features] + local[layout_.features];
    for (int j = 0; j < layout_.features; ++j) {
      value += shared[j] * z[row][j] + local[j] * (z[row][j] - p[layout_.center(rule) + j]);
    }
    return value;
  }

  double RowLoss(const double* p, int row, bool fix_curvatures) {
    const std::vector<double> shares = Shares(p, row);
    std::vector<double> blends(layout_.outputs);
    std::vector<double> spreads(layout_.outputs);
    double odds = layout_.outputs == 1 ? 1 : 0;
    for (int k = 0; k < layout_.outputs; ++k) {
      for (int r = 0; r < layout_.rules; ++r) {
        const double line = LineValue(p, row, r, k);
        blends[k] += shares[r] * line;
        spreads[k] += shares[r] * line * line;
      }
      spreads[k] -= Square(blends[k]);
      odds += std::exp(blends[k]);
    }
    double loss = Square(blends[0] - y[row]) / 2;
    if (objective_.classify) {
      loss = std::log(odds) -
             (layout_.outputs == 1 ? y[row] * blends[0] : blends[static_cast<int>(y[row])]);
    }
    for (int k = 0; k < layout_.outputs; ++k) {
      const double chance = std::exp(blends[k]) / odds;
      if (fix_curvatures && objective_.classify) curvatures_[row][k] = chance * (1 - chance);
      loss += objective_.agreement * curvatures_[row][k] * spreads[k] / 2;
    }
    for (int r = 0; r < layout_.rules; ++r) {
      const std::span<const float> costs = target_costs[r];
      loss += shares[r] * (objective_.classify
                               ? costs[static_cast<int>(y[row])]
                               : costs[0] * Square(y[row]) + costs[1] * y[row] + costs[2]);
    }
    return loss;
  }

  RuleLayout layout_;
  Objective objective_;
  Matrix curvatures_;
};

// The places that hold a parameter, as against padding.
std::vector<size_t> ParameterPlaces(const RuleLayout& layout) {
  std::vector<size_t> places;
  const auto add = [&](size_t first, int count) {
    for (int j = 0; j < count; ++j) places.push_back(first + j);
  };
  add(layout.bias(0), layout.rules);
  for (int k = 0; k < layout.outputs; ++k) add(layout.shared(k), layout.features + 1);
  for (int r = 0; r < layout.rules; ++r) {
    add(layout.center(r), layout.features);
    add(layout.u(r), layout.features);
    for (int k = 0; k < layout.outputs; ++k) add(layout.local(k, r), layout.features + 1);
  }
  return places;
}

AlignedVector<float> RandomParameters(const RuleLayout& layout, Random& random) {
  AlignedVector<float> parameters(layout.size());
  for (const size_t place : ParameterPlaces(layout)) {
    parameters[place] = static_cast<float>(0.4 * random.Normal());
  }
  return parameters;
}

class RuleGradientTest : public ::testing::TestWithParam<Case> {};

TEST_P(RuleGradientTest, MatchesFiniteDifferencesOnEveryTarget) {
  const Case& shape = GetParam();
  Random random(shape.rows);
  PlainLoss loss(shape, random);
  const AlignedVector<float> parameters = RandomParameters(shape.layout, random);

  constexpr double kStep = 1e-5;
  std::vector<double> point(parameters.begin(), parameters.end());
  std::vector<double> expected(point.size());
  loss(point);
  for (const size_t place : ParameterPlaces(shape.layout)) {
    point[place] = parameters[place] + kStep;
    const double above = loss(point);
    point[place] = parameters[place] - kStep;
    expected[place] = (above - loss(point)) / (2 * kStep);
    point[place] = parameters[place];
  }

  const Tiles tiles(loss.z, loss.y, loss.weights);
  ForEachSimdTarget([&] {
    RuleGradient gradient(shape.layout, tiles, shape.objective);
    gradient.SetTargetCosts(loss.target_costs);
    // Twice, since nothing may be left over from one step to the next.
    for (const int first_tile : {0, tiles.count - 1}) {
      const AlignedVector<float>& found = gradient.Compute(parameters, first_tile, tiles.count);
      for (size_t i = 0; i < expected.size(); ++i) {
        ASSERT_NEAR(found[i], expected[i], 1e-5 * (1 + std::abs(expected[i]))) << "place " << i;
      }
    }
  });
}

TEST_P(RuleGradientTest, TargetSumsAreThoseOfTheShares) {
  const Case& shape = GetParam();
  Random random(shape.rows);
  const PlainLoss loss(shape, random);
  const AlignedVector<float> parameters = RandomParameters(shape.layout, random);
  const std::vector<double> point(parameters.begin(), parameters.end());
  const Tiles tiles(loss.z, loss.y, loss.weights);
  const double scale = tiles.count / std::reduce(loss.weights.begin(), loss.weights.end());
  Matrix expected(shape.layout.rules, loss.target_costs.columns());
  for (int i = 0; i < shape.rows; ++i) {
    const std::vector<double> shares = loss.Shares(point.data(), i);
    for (int r = 0; r < expected.rows(); ++r) {
      for (int k = 0; k < expected.columns(); ++k) {
        const double term = shape.objective.classify ? static_cast<double>(loss.y[i] == k)
                                                     : std::pow(loss.y[i], 2 - k);
        expected[r][k] += scale * loss.weights[i] * shares[r] * term;
      }
    }
  }
  ForEachSimdTarget([&] {
    const Matrix found =
        RuleGradient(shape.layout, tiles, shape.objective).TargetSums(parameters, tiles.count);
    for (int i = 0; i < Count(expected.flat()); ++i) {
      ASSERT_NEAR(found.flat()[i], expected.flat()[i], 1e-4);
    }
  });
}

// Of two rules, the second hardly fires. It gets a row only when the first is silenced and it is
// not.
TEST(RuleGradient, DropoutHandsItsShareOfRowsToTheNextRule) {
  constexpr int kRows = 6400;
  const RuleLayout layout{2, 1, 1};
  AlignedVector<float> parameters(layout.size());
  parameters[layout.bias(1)] = -10;
  const Tiles tiles(Matrix(kRows, 1), std::vector<double>(kRows, -1),
                    std::vector<double>(kRows, 1));
  ForEachSimdTarget([&] {
    RuleGradient gradient(layout, tiles, {.dropout = 0.2F});
    EXPECT_NEAR(gradient.Compute(parameters, 0, tiles.count)[layout.local(0, 1) + 1], 0.16, 0.02);
  });
}

INSTANTIATE_TEST_SUITE_P(
    Shapes, RuleGradientTest,
    ::testing::Values(Case{"OneRow", {1, 1, 1}, {false, 0}, 1},
                      Case{"Numbers", {3, 2, 1}, {false, 0}, 130},
                      Case{"NumbersWithAgreement", {9, 3, 1}, {false, 0.3F}, 33},
                      Case{"InterceptEndsAVector", {2, 7, 1}, {false, 0.3F}, 65},
                      Case{"InterceptStartsAVector", {2, 8, 1}, {false, 0.3F}, 17},
                      Case{"Wide", {2, 35, 1}, {false, 0.1F}, 10},
                      Case{"TwoLabels", {4, 3, 1}, {true, 0.3F}, 70},
                      Case{"FiveLabels", {3, 2, 5}, {true, 0.3F}, 48}),
    [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace granular::test
