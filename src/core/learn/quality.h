#pragma once

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// The error of a model's outputs beside the linear model's, in the target's own units. The outputs
// are for the rows of the table from `first` on.
Figures CompareWithLinear(const Target& target, const Table& table, int first,
                          const Matrix& outputs, const Matrix& linear_outputs);

}  // namespace granular
