#pragma once

#include <vector>

#include "core/cluster/partition.h"

namespace granular {

// Sets of centers, from the many bodies that gravity leaves down to one. Each comes from the one
// before by Ward's merge and a step of k-means.
class Descent {
 public:
  // There must be a row and a feature. The rows must outlive this.
  explicit Descent(const WeightedRows& rows);

  // Of the sets with at most this many centers, the one with the best silhouette.
  const Matrix& Best(int most) const;

  // This many centers, each the nearest of some row; fewer only if there are fewer distinct rows.
  Matrix Exactly(int count) const;

 private:
  struct Level {
    Matrix centers;
    double score;
  };

  const WeightedRows& rows_;
  std::vector<Level> levels_;  // by rising number of centers
};

}  // namespace granular
