#pragma once

#include <limits>
#include <span>
#include <vector>

#include "core/evolve/granule.h"
#include "core/kernels/neighbours.h"

namespace granular {

inline constexpr float kOutOfReach = std::numeric_limits<float>::infinity();

// The granules' centres as the rulers measure them, for fast squared distances. It holds nothing
// that cannot be made again from the two.
class GranuleSpace {
 public:
  explicit GranuleSpace(int inputs) : cloud_(inputs), point_(inputs) {}

  void PlaceAll(std::span<const Ruler> rulers, std::span<const Granule> granules);
  // Of a granule that has moved, or of a new last one.
  void Place(std::span<const Ruler> rulers, int index, const Granule& granule);
  void Remove(int index) { cloud_.Erase(index); }

  // To each granule, padded with kOutOfReach; valid until the next call. NaN inputs are left out.
  std::span<float> DistancesFrom(std::span<const Ruler> rulers, std::span<const double> row) const;

  // The same for a row without NaN, with the two nearest granules or -1.
  struct Surroundings {
    std::span<float> distances;
    int nearest;
    int second;
  };
  Surroundings Around(std::span<const Ruler> rulers, std::span<const double> row) const;

  // From the weighted mean of some granules.
  std::vector<float> DistancesFromMean(std::span<const int> members,
                                       std::span<const float> weights) const;

  float Distance(int first, int second) const;
  // A padded row for each granule.
  Grid<float> PairDistances() const { return granular::PairDistances(cloud_); }

  // The nearest granule that `suits`, or -1. Others may be put out of reach.
  template <class Suits>
  int Nearest(std::span<float> distances, Suits suits) const {
    const int nearest = NextNearest(distances);
    if (nearest < 0 || suits(nearest)) return nearest;
    for (int i = 0; i < cloud_.size(); ++i) {
      if (!suits(i)) distances[i] = kOutOfReach;
    }
    return NextNearest(distances);
  }

 private:
  void Measure(std::span<const Ruler> rulers, std::span<const double> row) const;

  Cloud cloud_;
  mutable std::vector<float> point_;
  mutable std::vector<float> distances_;
};

}  // namespace granular
