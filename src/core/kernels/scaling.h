#pragma once

#include "core/kernels/panel.h"

namespace granular {

// How a row's values become features, which are the items of both panels. They give the same bits
// on every processor.
struct FeatureScales {
  // The dimensions of `settings`. The range and the reach are scaled.
  enum Setting { kFill, kOffset, kScale, kRangeLow, kRangeHigh, kReachLow, kReachHigh, kSettings };
  // The dimensions of `values`.
  enum Value { kRaw, kUnclamped, kInRange, kInReach, kWithGaps, kValues };

  explicit FeatureScales(int features)
      : settings(features, kSettings, 1), values(features, kValues) {}

  std::span<const double> Of(Value value) const {
    return {values.data() + value * values.stride(), static_cast<size_t>(values.items())};
  }

  Panel settings;
  Panel values;
};

// Sets the other values from the raw ones. One that is not finite takes the fill, and is a gap.
void ScaleFeatures(FeatureScales& scales);

}  // namespace granular
