#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "core/base/grid.h"

namespace granular {

// Rows to cluster. A weight of 1 is as much evidence as one independent row.
struct WeightedRows {
  Matrix z;
  std::vector<double> weights;

  int count() const { return z.rows(); }
  int features() const { return z.columns(); }
  double mass() const { return std::accumulate(weights.begin(), weights.end(), 0.0); }
};

// Rows divided into parts, none of them empty.
struct Partition {
  std::vector<int> owners;  // for each row
  Matrix means;
  std::vector<double> masses;

  int count() const { return means.rows(); }
};

double SquaredDistance(std::span<const double> a, std::span<const double> b);

// Of a feature around the center of each row's owner, as a mean over the features.
double VarianceAround(const WeightedRows& rows, const Matrix& centers, std::span<const int> owners);

// Owners count from 0. Those with no row are dropped, and the others keep their order.
Partition PartitionBy(const WeightedRows& rows, std::vector<int> owners);

// This many steps of k-means, at least one.
Partition KMeans(const WeightedRows& rows, const Matrix& centers, int steps);

}  // namespace granular
