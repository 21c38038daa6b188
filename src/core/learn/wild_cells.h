#pragma once

#include <string>
#include <vector>

#include "core/table/table.h"

namespace granular {

// Makes missing the numbers that lie far apart from the rest of their column, such as a code of
// -999 or a slipped decimal point, unless their targets show them to be real. Returns a note for
// the user on each such column.
std::vector<std::string> MaskWildCells(Table& table);

}  // namespace granular
