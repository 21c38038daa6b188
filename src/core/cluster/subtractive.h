#pragma once

#include <span>
#include <vector>

#include "core/base/grid.h"

// Subtractive clustering (Chiu): the centres are the points with the most neighbours, and each one
// lowers the potential of the points around it. The time is quadratic in the points.
namespace granular {

struct SubtractiveSettings {
  double radius = 0.5;  // for points in the unit cube
  int most_centers = 16;
  // Takes every peak up to `most_centers`, where Chiu's tests would stop at a weak one.
  bool take_every_peak = false;
};

// The indices of the centres, strongest first. Weights, where given, are positive and there is one
// for each point.
std::vector<int> SubtractiveCenters(const Matrix& points, const SubtractiveSettings& settings,
                                    std::span<const double> weights = {});

}  // namespace granular
