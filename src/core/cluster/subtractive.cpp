#include "core/cluster/subtractive.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/base/statistics.h"
#include "core/kernels/panel.h"

namespace granular {
namespace {

// Shares of the first peak's potential.
constexpr double kAcceptAbove = 0.5;
constexpr double kRejectBelow = 0.15;
constexpr double kExhausted = 1e-9;

// A centre lowers potentials over this many radii.
constexpr double kSquash = 1.25;

// The sum over all points of weight * exp(-4 distance^2 / radius^2).
std::vector<double> Potentials(const Matrix& points, const Panel& positions, double radius,
                               std::span<const double> weights) {
  const int count = points.rows();
  const Panel sharpness(count, points.columns(), std::sqrt(8.0) / radius);
  Panel log_weights(count, 1, -kLargest);
  for (int i = 0; i < count; ++i) log_weights(i) = weights.empty() ? 0 : std::log(weights[i]);
  Panel shares(count, 1);
  std::vector<double> potentials(count);
  for (int i = 0; i < count; ++i) {
    PollCancel();
    LogFirings(positions, sharpness, log_weights, points[i].data(), shares);
    SharesFromLogs(shares);
    // A point's own term is its weight, so its share of the sum gives the sum.
    if (shares(i) > 0) potentials[i] = std::exp(log_weights(i)) / shares(i);
  }
  return potentials;
}

}  // namespace

std::vector<int> SubtractiveCenters(const Matrix& points, const SubtractiveSettings& settings,
                                    std::span<const double> weights) {
  if (points.rows() == 0) return {};
  const Panel positions(points);
  std::vector<double> potentials = Potentials(points, positions, settings.radius, weights);
  const double first = std::ranges::max(potentials);
  std::vector<double> to_nearest_center(points.rows(), kInfinity);
  Panel distances(points.rows(), 1);
  std::vector<int> centers;
  while (Count(centers) < settings.most_centers) {
    PollCancel();
    const int peak = ArgMax(potentials);
    const double potential = potentials[peak];
    const double strength = potential / first;
    if (strength <= kExhausted) break;
    if (!settings.take_every_peak && strength <= kAcceptAbove) {
      if (strength < kRejectBelow) break;
      if (std::sqrt(to_nearest_center[peak]) / settings.radius + strength < 1) {
        potentials[peak] = 0;
        continue;
      }
    }
    centers.push_back(peak);
    SquaredDistances(positions, points[peak].data(), distances);
    for (int i = 0; i < points.rows(); ++i) {
      potentials[i] -= potential * std::exp(-4 * distances(i) / Square(kSquash * settings.radius));
      to_nearest_center[i] = std::min(to_nearest_center[i], distances(i));
    }
  }
  return centers;
}

}  // namespace granular
