#pragma once

#include <cstdint>
#include <vector>

#include "core/learn/draft.h"
#include "core/learn/problem.h"

namespace granular {

// Adds rules where the present ones err. Gradient descent only finds smooth structure; a search
// over stretches of each feature also finds steps and narrow bumps. The problem must outlive it.
class Splitter {
 public:
  // Looks at no more than the first `rows` rows.
  Splitter(const Problem& problem, int rows);

  // The draft with up to `count` rules. Each new one is a copy of an old one, narrowed to the
  // stretch of one feature in which the old one's errors add up most.
  Draft Grow(const Draft& draft, int count) const;

 private:
  const Problem& problem_;
  int bins_;
  Grid<uint8_t> row_bins_;                  // for each row and feature
  std::vector<std::vector<double>> edges_;  // for each feature, one more than it has bins
};

}  // namespace granular
