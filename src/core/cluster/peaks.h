#pragma once

#include <compare>
#include <functional>
#include <span>
#include <vector>

#include "core/base/grid.h"

// Joins neighbouring granules into groups, one for each peak of the density.
namespace granular {

struct Edge {
  int first;  // the lower index
  int second;

  auto operator<=>(const Edge&) const = default;  // NOLINT(modernize-use-nullptr)
};

// Links each granule to this many nearest others, given the squared distance of every pair. In
// rising order, each once.
std::vector<Edge> NearestEdges(const Matrix& squared_distances, int links);

// An edge with the density at its lowest point.
struct Saddle {
  Edge edge;
  double level;
};

// Two groups that a saddle lies between, named by their peaks.
struct Meeting {
  int high;
  int low;
  double level;
  std::span<const int> peaks;  // of each granule, so far
};

// For each granule, the densest granule of its group. From the highest saddle down, `joins` says
// whether two groups become one.
std::vector<int> JoinPeaks(std::span<const double> densities, std::span<const Saddle> saddles,
                           const std::function<bool(const Meeting&)>& joins);

// Two groups join if sqrt(level) >= ratio * sqrt(density of the lower peak) - slack.
std::vector<int> JoinPeaks(std::span<const double> densities, std::span<const Saddle> saddles,
                           double ratio, double slack);

}  // namespace granular
