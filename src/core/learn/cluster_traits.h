#pragma once

#include "core/learn/conditions.h"

namespace granular {

// What sets each cluster apart: the conditions that tell its rows from the others, and then what
// else is striking about them. `weights` has each row's weight in its one cluster.
ChosenConditions ChooseTraits(const Table& table, const Matrix& weights,
                              std::span<const int> candidates);

}  // namespace granular
