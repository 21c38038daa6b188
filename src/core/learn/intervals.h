#pragma once

#include "core/base/random.h"
#include "core/learn/held_out.h"
#include "core/learn/type2_recipe.h"
#include "core/model/type2.h"

namespace granular {

// Learns how far a regressor's estimates are off, and calibrates that. `z` holds the model's
// features of the table's rows.
Type2 LearnIntervals(const Model& model, const Table& table, const Matrix& z, const HeldOut& held,
                     const Type2Recipe& recipe, double coverage, Random& random);

}  // namespace granular
