#pragma once

#include <span>
#include <vector>

#include "core/evolve/granule_space.h"

namespace granular {

// The sizes that grouping goes by, all as squared distances.
struct Graining {
  double reach = 0;             // the radius of a granule
  double bandwidth = 0;         // twice the variance of the density's kernel
  std::vector<double> extents;  // for each granule, within which no valley parts it from another
};

// Joins neighbouring granules unless a valley in the density lies between them, and gives the
// densest granule of each one's group. Ids must rise. Forgets borders with granules that are gone.
std::vector<int> GroupGranules(std::span<Granule> granules, const GranuleSpace& space,
                               const Graining& grain);

}  // namespace granular
