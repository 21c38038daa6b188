#pragma once

#include <span>

#include "core/cluster/mixture.h"
#include "core/cluster/peaks.h"

// Tests of whether the rows thin out between granules, or the granules only tile one cloud.
namespace granular {

// True unless the parts explain the rows better than one tilted Gaussian, a uniform box, and a
// cloud that is a box in some features and a Gaussian in the rest.
bool IsOneCloud(const WeightedRows& rows, std::span<const int> owners);

// How far the number of rows between two granules falls below a log-concave profile, in square
// roots of counts. A Gaussian, or a uniform density on a convex region, has only sampling noise,
// which is about 1/2.
double ValleyDepth(const WeightedRows& rows, const Mixture& mixture, Edge edge);

}  // namespace granular
