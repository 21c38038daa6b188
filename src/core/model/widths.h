#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/fuzzy/type2_inference.h"

namespace granular {

// What besides the type-2 rules decides how far an interval reaches from the estimate. Widths and
// estimates are in the scaled units of the rules' outputs. An empty list has no effect.
struct Widths {
  // The rules' widths are multiplied by exp(sum slope * v + bend * |v|), where v runs over the
  // features and then the estimate.
  std::vector<double> slopes;
  std::vector<double> bends;

  // They grow with the distance beyond each feature's range in training, and beyond the usual
  // distance to the nearest rule.
  std::vector<Range> seen;
  std::optional<double> usual_distance;

  // For each feature, how far off the estimate may be when its value has to be guessed.
  std::vector<double> doubts;

  double Trend(std::span<const double> z, double estimate) const;
  double Outside(std::span<const double> unclamped) const;

  // The interval's ends as offsets from the estimate, for a score of 1. `z` is clamped.
  Range Offsets(Type2Inference& rules, std::span<const double> z, double estimate,
                double outside) const;

  bool operator==(const Widths&) const = default;
};

// The v of a trend: a few far rows must not decide it.
constexpr double TrendInput(double z) { return std::clamp(z, -3.0, 3.0); }

void Transfer(Archive& archive, Widths& widths);

}  // namespace granular
