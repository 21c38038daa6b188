#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "core/base/limits.h"
#include "core/table/input.h"

namespace granular {

// What a feature reads from its input: the number, 1 for one of some levels, or 1 if it is missing.
enum class FeatureKind { kNumber, kLevels, kMissing };

inline std::span<const std::string_view> NamesOf(FeatureKind /*kind*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"number", "levels", "missing"};
  return kNames;
}

// One of the scaled numbers z that rules are written in.
struct Feature {
  int input = 0;
  int element = 0;  // of an array, from 1
  FeatureKind kind = FeatureKind::kNumber;
  std::vector<std::string> levels;
  Scaling scaling;
  double fill = 0;  // stands in for a missing value or an unknown level
  Range range;      // conditions see a number clamped to this
  Range reach;      // and lines follow it this far

  // Not clamped to the range.
  double Encode(double value) const {
    const double z = scaling.Apply(value - value == 0 ? value : fill);
    return Range{-kMaxMagnitude, kMaxMagnitude}.Clamp(z);
  }
};

void Transfer(Archive& archive, Feature& feature);

// Empty if the feature fits its input.
std::string_view FeatureProblem(const Feature& feature, std::span<const Input> inputs);

}  // namespace granular
