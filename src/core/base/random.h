#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/base/hash.h"

namespace granular {

// Seeded draws. The standard library's distributions differ from one implementation to the next.
class Random {
 public:
  explicit Random(uint64_t seed) : seed_(SplitMix(seed, 1)) {}

  // In (0, 1).
  double Uniform() { return ToUnitInterval(SplitMix(seed_, ++draws_)); }

  // From 0 to count - 1.
  int Index(int count) { return static_cast<int>(Uniform() * count); }

  double Normal() {
    const double radius = std::sqrt(-2 * std::log(Uniform()));
    return radius * std::cos(2 * std::numbers::pi * Uniform());
  }

 private:
  uint64_t seed_;
  uint64_t draws_ = 0;
};

}  // namespace granular
