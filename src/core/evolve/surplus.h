#pragma once

#include <span>

#include "core/evolve/lineage.h"

namespace granular {

// What rows around this place must build up to be a state. Very far off, they are more likely a
// code for a fault, such as 9999, and chance must not excuse them.
inline double SurplusNeeded(std::span<const double> place, std::span<const Ruler> rulers) {
  constexpr double kVeryFar = 100;  // in spreads
  for (size_t j = 0; j < place.size(); ++j) {
    if (std::abs(rulers[j].Scaled(place[j] - rulers[j].mean)) > kVeryFar) return 2 * kBirthSurplus;
  }
  return kBirthSurplus;
}

}  // namespace granular
