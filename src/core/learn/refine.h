#pragma once

#include "core/learn/draft.h"
#include "core/learn/problem.h"

namespace granular {

struct Schedule {
  double effort = 1;     // times the usual number of steps
  double noise = 1;      // the target's unexplained variance, by which the penalties are scaled
  double ramp = 0;       // the share of the steps over which the penalties rise from nothing
  double agreement = 1;  // times the usual weight on each rule fitting its own rows
};

// Gradient descent on every parameter of a draft, over the first rows of a problem. The problem
// must outlive it.
class Refiner {
 public:
  Refiner(const Problem& problem, int rows);

  void Refine(Draft& draft, const Schedule& schedule) const;

  const Problem& problem() const { return problem_; }
  int rows() const { return rows_; }

 private:
  const Problem& problem_;
  int rows_;
  Tiles tiles_;
};

}  // namespace granular
