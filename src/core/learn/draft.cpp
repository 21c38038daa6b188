#include "core/learn/draft.h"

#include <cmath>

namespace granular {
namespace {

double SharpnessOf(double u) { return std::abs(u + u * u * u / 3); }
double UOf(double sharpness) { return 2 * std::sinh(std::asinh(1.5 * sharpness) / 3); }

}  // namespace

Draft::Draft(const Granules& granules, std::span<const Line> linear)
    : Draft(RuleLayout{granules.count(), granules.centers.columns(), Count(linear)}) {
  const int d = layout_.features;
  for (int r = 0; r < layout_.rules; ++r) {
    for (int j = 0; j < d; ++j) {
      // Wider in more dimensions, where the terms add up.
      const double sharpness = 2 / std::sqrt(granules.variances[r][j] * std::sqrt(d));
      parameters_[layout_.center(r) + j] = static_cast<float>(granules.centers[r][j]);
      parameters_[layout_.u(r) + j] = static_cast<float>(UOf(sharpness));
    }
  }
  for (int k = 0; k < layout_.outputs; ++k) {
    float* shared = &parameters_[layout_.shared(k)];
    for (int j = 0; j < d; ++j) shared[j] = static_cast<float>(linear[k].slope(j));
    shared[d] = static_cast<float>(linear[k].intercept);
  }
}

Draft Draft::Select(std::span<const int> rules) const {
  Draft result({Count(rules), layout_.features, layout_.outputs});
  const RuleLayout& to = result.layout_;
  const auto copy_row = [&](size_t from, size_t destination) {
    std::copy_n(&parameters_[from], layout_.stride(), &result.parameters_[destination]);
  };
  for (int r = 0; r < to.rules; ++r) {
    copy_row(layout_.center(rules[r]), to.center(r));
    copy_row(layout_.u(rules[r]), to.u(r));
    for (int k = 0; k < to.outputs; ++k) copy_row(layout_.local(k, rules[r]), to.local(k, r));
    result.parameters_[to.bias(r)] = parameters_[layout_.bias(rules[r])];
  }
  for (int k = 0; k < to.outputs; ++k) copy_row(layout_.shared(k), to.shared(k));
  return result;
}

double Draft::Sharpness(int rule, int feature) const {
  return SharpnessOf(parameters_[layout_.u(rule) + feature]);
}

// The product of two Gaussians is a Gaussian, so the rule still has one term on the feature.
void Draft::Narrow(int rule, int feature, Range stretch) {
  // The log firing rises by this in the middle of the stretch, and by nothing at its ends.
  constexpr double kBoost = 2;
  float& center = parameters_[layout_.center(rule) + feature];
  const double present = Square(Sharpness(rule, feature));
  const double added = 2 * kBoost / Square(std::max(stretch.HalfWidth(), 0.005));
  const double gap = stretch.Middle() - center;
  const double shift = gap * added / (present + added);
  center += static_cast<float>(shift);
  parameters_[layout_.u(rule) + feature] = static_cast<float>(UOf(std::sqrt(present + added)));
  parameters_[layout_.bias(rule)] += static_cast<float>(kBoost - present * gap * shift / 2);
  for (int k = 0; k < layout_.outputs; ++k) {
    float* local = &parameters_[layout_.local(k, rule)];
    local[layout_.features] += static_cast<float>(local[feature] * shift);
  }
}

std::vector<Rule> Draft::ToRules() const {
  const int d = layout_.features;
  std::vector<Rule> rules(layout_.rules);
  for (int r = 0; r < layout_.rules; ++r) {
    const float* centers = &parameters_[layout_.center(r)];
    rules[r].log_weight = parameters_[layout_.bias(r)];
    for (int j = 0; j < d; ++j) {
      const double sharpness = Sharpness(r, j);
      if (sharpness > 0) rules[r].terms.push_back({j, centers[j], 1 / sharpness});
    }
    for (int k = 0; k < layout_.outputs; ++k) {
      const float* local = &parameters_[layout_.local(k, r)];
      const float* shared = &parameters_[layout_.shared(k)];
      Line& line = rules[r].lines.emplace_back();
      line.intercept = double{shared[d]} + local[d];
      for (int j = 0; j < d; ++j) {
        line.slopes.push_back(double{shared[j]} + local[j]);
        line.intercept -= double{local[j]} * centers[j];
      }
    }
  }
  return rules;
}

}  // namespace granular
