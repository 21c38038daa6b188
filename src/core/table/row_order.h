#pragma once

#include <span>
#include <vector>

#include "core/table/sample.h"

namespace granular {

// True if the rows take so many different values that two would hardly be equal by chance. Where
// every input has few values, the target is no evidence of that: it may just follow from them.
bool AreSparse(std::span<const SampledRow> rows, std::span<const int> columns, int target);

// Puts the sample in a random order that depends only on the given columns and the seed.
//
// Equal rows that a join multiplied become one heavier row, so that validation never sees a copy of
// a training row. Equal rows that arose by chance, among few possible values, are evidence: they
// are laid out as separate rows, up to about `capacity` in all. Among few possible values, weights
// that are whole numbers count as such copies.
std::vector<SampledRow> OrderRows(const Plan& plan, std::span<const SampledRow> rows,
                                  std::span<const int> columns, size_t capacity);

}  // namespace granular
