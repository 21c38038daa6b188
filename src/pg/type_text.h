#pragma once

#include <string>
#include <string_view>

#include "pg/server.h"

// Conversion to and from text under fixed settings (ISO dates, UTC, exact floats), so that a model
// does not depend on the session that made or asks it.
namespace granular {

// In UTF-8.
std::string PrintValue(Oid type, Datum value);

// `text` is in the database's encoding. An error names the column.
Datum ParseValue(Oid type, std::string_view text, std::string_view column);

}  // namespace granular
