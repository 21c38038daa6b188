#pragma once

#include "core/cluster/partition.h"
#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// About `most` rows that stand for the whole table; heavy ones are the likelier to be among them.
// If they have fewer than `distinct` different rows, rarer ones are added.
Table DrawRows(const Table& table, int most, int distinct);

// Where nearly every row has copies, they come from a join or a repeated load, and would make each
// chance lump look sure. This keeps one row for each usual number of copies.
Table WithoutCopies(const Table& table);

int CountDistinctRows(const Table& table);

// The rows of a table as the clustering methods take them. Rows with no value are left out and,
// unless `keep_wild`, so are a few that lie beyond a feature's range. Each gap is filled from the
// nearest row that has a value there, which keeps the shape of the data where a mean would pile
// rows up.
WeightedRows PrepareRows(const Model& model, const Table& table, bool keep_wild);

}  // namespace granular
