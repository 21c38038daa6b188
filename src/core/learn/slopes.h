#pragma once

#include <vector>

#include "core/model/model.h"

namespace granular {

// For each rule of a regressor, the largest slopes of the whole model over the rule's rows. They
// differ from the rule's own line wherever neighbouring rules take over. `weights` has each row's
// weight times its share in each rule, and `spreads` the width of each rule's outcome.
std::vector<std::vector<Slope>> LargestSlopes(const Model& model, const Matrix& z,
                                              const Matrix& weights,
                                              std::span<const double> spreads);

}  // namespace granular
