#pragma once

#include <array>
#include <cmath>
#include <optional>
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

// ln(value + shift), continued below zero by its tangent so that every number keeps its order.
double ShiftedLog(double value, double shift);
double UndoShiftedLog(double logarithm, double shift);

// One of the scaled numbers z that rules are written in.
struct Feature {
  int input = 0;
  int element = 0;  // of an array, from 1
  FeatureKind kind = FeatureKind::kNumber;
  std::vector<std::string> levels;
  std::optional<double> log_shift;  // if set, what is scaled is ln(value + log_shift)
  Scaling scaling;
  double fill = 0;  // stands in for a missing value or an unknown level
  Range plausible;  // a number outside this counts as missing
  Range range;      // conditions see a number clamped to this
  Range reach;      // and lines follow it this far

  // Not clamped to the range.
  double Encode(double value) const {
    const double known = value - value == 0 ? value : fill;
    const double z = scaling.Apply(log_shift ? ShiftedLog(known, *log_shift) : known);
    return Range{-kMaxMagnitude, kMaxMagnitude}.Clamp(z);
  }

  double Decode(double z) const {
    return log_shift ? UndoShiftedLog(scaling.Undo(z), *log_shift) : scaling.Undo(z);
  }
};

void Transfer(Archive& archive, Feature& feature);

// Empty if the feature fits its input.
std::string_view FeatureProblem(const Feature& feature, std::span<const Input> inputs);

}  // namespace granular
