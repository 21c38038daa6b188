#pragma once

#include <span>
#include <vector>

#include "core/base/grid.h"
#include "core/evolve/granule.h"

namespace granular {

// Joins neighbouring granules unless a valley in the density lies between them, and gives the
// densest granule of each one's group. Ids must rise. `pairs` are the padded squared distances,
// `reach` is the squared radius of a granule, and `bandwidth` twice the variance of the density's
// kernel.
std::vector<int> GroupGranules(std::span<const Granule> granules, const Grid<float>& pairs,
                               double reach, double bandwidth);

}  // namespace granular
