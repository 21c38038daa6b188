#pragma once

#include <functional>

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// Rows, and what models that had not seen them answered: an estimate, or each label's probability.
struct HeldOut {
  Table rows;
  Matrix answers;
};

// Fits without each of up to five folds, as many as it takes to answer a few thousand rows. Copies
// of a row that a join made are one row by now, so a fold cannot see its own rows. The table must
// have five rows.
HeldOut HoldOut(const Table& table, const std::function<Model(Table)>& learn);

// From the outputs for a table's last rows, which the search for rules kept for validation.
HeldOut ValidatedRows(const Table& table, const Target& target, const Matrix& outputs);

}  // namespace granular
