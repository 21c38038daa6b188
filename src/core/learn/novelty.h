#pragma once

#include "core/cluster/hierarchy.h"
#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// Where the rows of a table lie, and how far from there an ordinary row strays. `z` holds the
// model's features of those rows, and the hierarchy starts with them.
Novelty LearnNovelty(const Model& model, const Table& table, const Matrix& z,
                     const Hierarchy& hierarchy);

// The same for a cluster model, whose own rules say where the rows lie. `z` may have gaps.
Novelty LearnClusterNovelty(const Model& model, const Table& table, const Matrix& z);

}  // namespace granular
