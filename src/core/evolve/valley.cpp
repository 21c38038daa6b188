#include "core/evolve/valley.h"

#include <array>

#include "core/base/grid.h"
#include "core/base/statistics.h"

namespace granular {
namespace {

// All but exp(-x), and the same on every machine.
double Bell(double x) { return Square(Square(Square(std::max(1 - x / 8, 0.0)))); }

}  // namespace

Valley ValleyBetween(std::span<const float> from_first, std::span<const float> from_second,
                     double gap, std::span<const float> weights, double least_bandwidth) {
  // Places on the line go from 0 at the first mean to 1 at the second.
  constexpr std::array kPlaces = {0.0, 1.0, 0.3, 0.4, 0.5, 0.6, 0.7};
  // The kernel's bandwidths, in squared gaps.
  constexpr double kAlong = 2 / Square(7);
  constexpr double kAcross = 2 / Square(2);

  if (gap <= least_bandwidth) return {};
  const double unit = 1 / gap;
  const double sharpness = 1 / std::max(kAlong, least_bandwidth * unit);
  std::array<double, kPlaces.size()> densities{};
  for (int i = 0; i < Count(weights); ++i) {
    const double place = ((from_first[i] - from_second[i]) * unit + 1) / 2;
    const double aside = std::max(from_first[i] * unit - Square(place), 0.0);
    const double weight = weights[i] * Bell(aside / kAcross);
    if (weight == 0) continue;
    for (size_t p = 0; p < kPlaces.size(); ++p) {
      densities[p] += weight * Bell(sharpness * Square(place - kPlaces[p]));
    }
  }
  return {std::min(densities[0], densities[1]), std::ranges::min(std::span(densities).subspan(2))};
}

}  // namespace granular
