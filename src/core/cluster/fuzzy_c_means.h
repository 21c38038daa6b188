#pragma once

#include <span>
#include <vector>

#include "core/base/grid.h"
#include "core/base/random.h"

// Fuzzy c-means (Bezdek). Weights, where given, are positive and there is one for each point.
namespace granular {

struct FuzzyCMeansSettings {
  double fuzziness = 2;  // above 1
  int iterations = 100;
  double tolerance = 1e-5;  // it stops once no coordinate of a centre moves this far
};

// k-means++: `count` of the points, or every distinct one if there are fewer.
Matrix SeedCenters(const Matrix& points, int count, Random& random,
                   std::span<const double> weights = {});

// Moves the centres from where they are given.
Matrix FuzzyCMeans(const Matrix& points, Matrix centers, const FuzzyCMeansSettings& settings,
                   std::span<const double> weights = {});

// A row for each point and a column for each centre; a row sums to 1.
Matrix FuzzyMemberships(const Matrix& points, const Matrix& centers, double fuzziness);

std::vector<int> NearestCenters(const Matrix& points, const Matrix& centers);

}  // namespace granular
