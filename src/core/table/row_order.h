#pragma once

#include <span>
#include <vector>

#include "core/table/sample.h"

namespace granular {

// Puts the sample in a random order that depends only on the given columns and the seed.
//
// Equal rows that a join multiplied become one heavier row, so that validation never sees a copy of
// a training row. Equal rows that arose by chance, among few possible values, are evidence: they
// are laid out as separate rows, up to about `capacity` in all.
std::vector<SampledRow> OrderRows(std::span<const SampledRow> rows, std::span<const int> columns,
                                  uint64_t seed, size_t capacity);

}  // namespace granular
