#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/base/grid.h"
#include "core/kernels/cloud.h"

// Finds the nearest points of a cloud, with the same result on every processor. Points are ranked
// by one integer that holds their distance and their place, so those whose squared distances agree
// to about 1 part in 16,000 go by their places. A place is -1 where no point is left in reach.
namespace granular {

inline constexpr int kMostRankedPoints = 512;

// Sets `distances` as SquaredDistances does, for a z without NaN, and gives the two nearest.
std::array<int, 2> TwoNearest(const Cloud& cloud, const float* z, float* distances);

// The nearest point that ranks after `previous`, or the nearest of all after -1. The squared
// distances are padded.
int NextNearest(std::span<const float> distances, int previous = -1);

// A padded row of squared distances for each point.
Grid<float> PairDistances(const Cloud& cloud);

// For each point, its nearest others in order.
using Neighbours = std::array<int, 4>;
std::vector<Neighbours> NeighboursOfEach(const Grid<float>& pairs);

}  // namespace granular
