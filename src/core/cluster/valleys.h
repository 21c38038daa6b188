#pragma once

#include <span>

#include "core/cluster/mixture.h"
#include "core/cluster/peaks.h"

// Tests of whether the rows thin out between granules, or the granules only tile one cloud.
namespace granular {

// True unless the parts explain the rows better than both one tilted Gaussian and a uniform box.
bool IsOneCloud(const WeightedRows& rows, std::span<const int> owners);

// How far the number of rows between two granules falls below a log-concave profile, in square
// roots of counts. A Gaussian, or a uniform density on a convex region, has only sampling noise,
// which is about 1/2.
double ValleyDepth(const WeightedRows& rows, const Mixture& mixture, Edge edge);

}  // namespace granular
