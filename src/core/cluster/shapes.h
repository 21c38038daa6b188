#pragma once

#include <optional>
#include <vector>

#include "core/cluster/partition.h"
#include "core/fuzzy/rule.h"

namespace granular {

// How finely the features are measured.
struct Grain {
  struct Flag {
    int feature;
    int column;   // the same for the levels of one category
    double step;  // between its two values
  };

  // A feature in neither list only breaks ties.
  std::vector<Flag> flags;
  std::vector<int> smooth;  // the features that are numbers with three or more values
  // For each row and smooth feature, a random move within the gap between neighbouring values. It
  // keeps whole numbers from looking like clusters.
  Matrix jitter;
};

// The default method: Gaussian granules that grow from gravitational bodies, and are one cluster
// unless a valley lies between them. There must be a row and a feature.
//
// The result has a term on every feature and ids from 1, not in any order. With `count`, it has
// that many clusters unless there are fewer distinct rows.
std::vector<Rule> FindShapes(const WeightedRows& rows, const Grain& grain,
                             std::optional<int> count);

}  // namespace granular
