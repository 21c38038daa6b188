#include "core/learn/slopes.h"

#include "core/base/cancel.h"
#include "core/fuzzy/inference.h"

namespace granular {
namespace {

constexpr int kJudgedRows = 4096;
constexpr int kMostSlopes = 2;
// One standard deviation of the input has to move the estimate by this share of the outcome's
// width.
constexpr double kLeastEffect = 0.03;
constexpr double kNegligibleShare = 1e-3;

// The derivative of the output by each feature, after Infer(z).
void Differentiate(std::span<const Rule> rules, const Inference& inference, double output,
                   std::span<const double> z, std::span<double> gradient) {
  std::ranges::fill(gradient, 0);
  for (int r = 0; r < Count(rules); ++r) {
    const double share = inference.shares()[r];
    if (share < Square(kNegligibleShare)) continue;
    const std::vector<double>& slopes = rules[r].lines[0].slopes;
    for (size_t j = 0; j < slopes.size(); ++j) gradient[j] += share * slopes[j];
    const double pull = share * (inference.LineValue(r, 0) - output);
    for (const Term& term : rules[r].terms) {
      gradient[term.feature] -= pull * (z[term.feature] - term.center) / Square(term.sigma);
    }
  }
}

struct Sums {
  double slope = 0;
  double z = 0;
  double z_squared = 0;
};

}  // namespace

std::vector<std::vector<Slope>> LargestSlopes(const Model& model, const Matrix& z,
                                              const Matrix& weights,
                                              std::span<const double> spreads) {
  const Target& target = model.target;
  const int d = z.columns();
  Inference inference(model.rules, d);
  Grid<Sums> sums(weights.columns(), d);
  std::vector<double> totals(weights.columns());
  std::vector<double> gradient(d);
  // Slopes are summed in this unit of the target, in which they cannot overflow.
  const double unit = target.log_shift ? UnitScaling(target.range).scale : target.scaling.scale;
  for (int i = 0; i < std::min(z.rows(), kJudgedRows); ++i) {
    PollCancel();
    const double output = inference.Infer(z[i])[0];
    Differentiate(model.rules, inference, output, z[i], gradient);
    const double estimate = target.Decode(output);
    double factor =
        target.log_shift ? (estimate + *target.log_shift) / unit * target.scaling.scale : 1;
    if (estimate == target.range.low || estimate == target.range.high) factor = 0;
    for (int r = 0; r < weights.columns(); ++r) {
      if (inference.shares()[r] < kNegligibleShare) continue;
      const double weight = weights[i][r];
      totals[r] += weight;
      for (int j = 0; j < d; ++j) {
        sums[r][j].slope += weight * factor * gradient[j];
        sums[r][j].z += weight * z[i][j];
        sums[r][j].z_squared += weight * Square(z[i][j]);
      }
    }
  }

  std::vector<std::vector<Slope>> slopes(weights.columns());
  for (int r = 0; r < Count(slopes); ++r) {
    std::vector<double> effects(d);
    for (int j = 0; j < d && totals[r] > 0; ++j) {
      if (model.features[j].kind != FeatureKind::kNumber) continue;
      const double variance = sums[r][j].z_squared / totals[r] - Square(sums[r][j].z / totals[r]);
      effects[j] = std::abs(sums[r][j].slope / totals[r]) * std::sqrt(std::max(variance, 0.0));
    }
    for (const int j : OrderBy(d, [&](int feature) { return -effects[feature]; })) {
      if (Count(slopes[r]) == kMostSlopes || !(effects[j] > kLeastEffect * spreads[r] / unit))
        break;
      const double value = sums[r][j].slope / totals[r] * (unit / model.features[j].scaling.scale);
      if (std::isfinite(value)) slopes[r].push_back({j, value});
    }
  }
  return slopes;
}

}  // namespace granular
