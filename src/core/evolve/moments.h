#pragma once

#include <span>
#include <vector>

#include "core/base/statistics.h"
#include "core/evolve/ruler.h"

namespace granular {

// Nine in ten rows of a normal law lie within this many standard deviations.
inline constexpr double kUsualSigmas = 1.645;

// The faded mean and variance of some rows, in the inputs' own units.
struct Moments {
  double weight = 0;
  std::vector<double> center;
  std::vector<double> variance;

  void Add(std::span<const double> row);
  void Absorb(const Moments& other);

  // The rows' mean squared distance from the centre, in spreads.
  double Scatter(std::span<const Ruler> rulers) const;

  // Where about nine rows in ten lie along an input.
  Range Usual(int input, const Ruler& ruler) const;
};

}  // namespace granular
