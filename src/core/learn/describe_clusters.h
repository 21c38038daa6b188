#pragma once

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// Observes a cluster model on the rows of a table and sets its description. Drops the clusters that
// win no row, numbers the others from 1 by falling share, and puts the rules in the order in which
// they are printed. `z` holds the model's features of those rows, with gaps.
void DescribeClusters(Model& model, const Table& table, const Matrix& z);

}  // namespace granular
