#pragma once

#include <limits>
#include <vector>

#include "core/cluster/gravity.h"

namespace granular {

// Groups of rows, each with a mean and a variance in every dimension.
struct Granules {
  Matrix centers;
  Matrix variances;

  int count() const { return centers.rows(); }
};

// One gravitational run with a growing radius, from a body for each point to a single body. Any
// number of groups can then be cut from it.
class Hierarchy {
 public:
  // There must be a point and a dimension. Past `most_dimensions`, distances are approximate.
  explicit Hierarchy(Matrix points, int most_dimensions = std::numeric_limits<int>::max());

  // Up to this many heavy bodies; the light ones, which are strays, are left out.
  Bodies Cut(int count) const;

  // The first `dimensions` of each body, with the variance of the points that it pulls, shrunk
  // towards 1.
  Granules Granulate(const Bodies& bodies, int dimensions) const;

  const std::vector<Merge>& merges() const { return merges_; }

 private:
  Matrix points_;
  std::vector<Merge> merges_;  // by the index of each body's first point
};

}  // namespace granular
