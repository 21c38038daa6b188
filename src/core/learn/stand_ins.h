#pragma once

#include <vector>

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// A model's background: a few made-up rows of features that are spread like the table's rows. `z`
// holds the model's features of the table's first rows, and the model's rules must be final.
std::vector<std::vector<double>> StandInRows(const Model& model, const Table& table,
                                             const Matrix& z);
std::vector<std::vector<double>> StandInRows(const Model& model, const Table& table);

}  // namespace granular
