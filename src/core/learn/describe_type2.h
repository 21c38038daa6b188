#pragma once

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// As Describe, which must come first if the model has type-1 rules, but for its type-2 rules.
void DescribeType2(Model& model, const Table& table, const Matrix& z);

}  // namespace granular
