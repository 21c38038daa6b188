#pragma once

#include <vector>

#include "core/table/table.h"

namespace granular {

// The rows of a regression table, less a few whose target is wild: far beyond even a heavy tail, or
// dozens of times what its inputs suggest, and in no way set apart by an input. One such typo would
// outweigh all other rows together. With `relative`, a target far too small is wild too.
std::vector<int> RowsWithTameTargets(const Table& table, bool relative);

}  // namespace granular
