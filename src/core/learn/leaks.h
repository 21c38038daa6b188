#pragma once

#include <string>
#include <vector>

#include "core/table/table.h"

namespace granular {

// A note for each input that all but copies the target, as one made from the answer does.
std::vector<std::string> LeakNotes(const Table& table, const std::string& target_name);

}  // namespace granular
