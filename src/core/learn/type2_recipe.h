#pragma once

#include "core/fuzzy/type2_rule.h"

namespace granular {

enum class Footprint { kNone, kJustifiable, kTwoSampleSubtractive, kTwoSampleFcm, kVariation };
enum class Optimizer { kSwarm, kCuckoo };

// All that the type-2 methods differ in.
struct Type2Recipe {
  Footprint footprint = Footprint::kNone;
  Secondary secondary = Secondary::kNone;
  Optimizer optimizer = Optimizer::kSwarm;
  double secondary_sigma = kUsualSecondarySigma;
};

}  // namespace granular
