#pragma once

#include <span>
#include <vector>

#include "core/cluster/partition.h"
#include "core/fuzzy/rule.h"

namespace granular {

// Gaussian granules, as rules with a term on every feature whose firings sum to a density.
struct Mixture {
  std::vector<Rule> granules;
  std::vector<int> owners;  // for each row, its strongest granule; every granule has a row
  double score = 0;         // the log likelihood less the Bayesian information penalty
};

// Expectation maximisation from these centers. `floors` is added to each feature's variance.
Mixture FitMixture(const WeightedRows& rows, const Matrix& centers, std::span<const double> floors);

// The logarithm of the sum of the granules' firings.
double LogDensity(std::span<const Rule> granules, std::span<const double> z);

Matrix CentersOf(std::span<const Rule> granules);

}  // namespace granular
