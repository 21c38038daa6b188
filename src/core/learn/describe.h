#pragma once

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// Observes the model's rules on the rows of a table, sets its description, and puts the rules in
// the order in which they are printed. `z` holds the model's features of those rows.
void Describe(Model& model, const Table& table, const Matrix& z, const Rule& linear);

}  // namespace granular
