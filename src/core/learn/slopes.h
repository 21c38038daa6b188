#pragma once

#include <vector>

#include "core/fuzzy/inference.h"
#include "core/model/model.h"

namespace granular {

// The largest effects of the inputs on the whole model's answer among one rule's rows. They differ
// from the rule's own line wherever neighbouring rules take over. `weights` has each row's weight
// times its share in each rule, and the portrait's outcome must be set.
std::vector<Slope> LargestSlopes(const Model& model, const Matrix& z, const Matrix& weights,
                                 int rule, const Portrait& portrait, Inference& inference);

}  // namespace granular
