#pragma once

#include <vector>

#include "core/model/model.h"

namespace granular {

struct InputShare {
  int input;
  int element;
  double share;
};

// Each input's mean absolute effect on the model's background rows, as a share of all, the largest
// first. All are 0 if the answer never varies. There are none for an evolving model, nor for one
// that does not record where its training rows lay, nor for a huge type-2 or cluster model.
std::vector<InputShare> Importance(const Model& model);

}  // namespace granular
