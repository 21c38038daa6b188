#include "core/evolve/moments.h"

namespace granular {
namespace {

void Blend(double& center, double& variance, double other_center, double other_variance,
           double share) {
  const double gap = other_center - center;
  center += share * gap;
  variance = (1 - share) * (variance + share * gap * gap) + share * other_variance;
}

}  // namespace

void Moments::Add(std::span<const double> row) {
  weight += 1;
  const double share = 1 / weight;
  for (size_t j = 0; j < row.size(); ++j) Blend(center[j], variance[j], row[j], 0, share);
}

void Moments::Absorb(const Moments& other) {
  weight += other.weight;
  const double share = other.weight / weight;
  for (size_t j = 0; j < center.size(); ++j) {
    Blend(center[j], variance[j], other.center[j], other.variance[j], share);
  }
}

double Moments::Scatter(std::span<const Ruler> rulers) const {
  double sum = 0;
  for (size_t j = 0; j < rulers.size(); ++j) {
    sum += std::min(variance[j] * rulers[j].gain * rulers[j].gain, Square(Ruler::kFarthest));
  }
  return sum;
}

Range Moments::Usual(int input, const Ruler& ruler) const {
  const double reach = kUsualSigmas * std::sqrt(variance[input]);
  const Range seen{ruler.lowest, ruler.highest};
  return {seen.Clamp(center[input] - reach), seen.Clamp(center[input] + reach)};
}

}  // namespace granular
