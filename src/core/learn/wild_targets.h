#pragma once

#include <vector>

#include "core/table/table.h"

namespace granular {

// The rows of a regression table, less a few whose target is wild: far beyond even a heavy tail,
// and in no way set apart by the inputs. One such typo would outweigh all other rows together.
std::vector<int> RowsWithTameTargets(const Table& table);

}  // namespace granular
