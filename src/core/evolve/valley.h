#pragma once

#include <span>

namespace granular {

// Densities on the line between the means of two groups.
struct Valley {
  double lower_side = 0;  // the lesser of those at the means
  double floor = 0;       // the least between them
};

// The kernel is a ridge across the line, and grows with the gap. So it pools far more rows than one
// of a granule's size, and shows the shallow valley between groups that overlap. It takes each
// granule's squared distances from the two means, the squared `gap` between those, and each
// granule's weight. `least_bandwidth` is twice the least variance of the kernel.
Valley ValleyBetween(std::span<const float> from_first, std::span<const float> from_second,
                     double gap, std::span<const float> weights, double least_bandwidth);

}  // namespace granular
