#pragma once

#include <optional>

#include "core/table/column.h"
#include "pg/server.h"

namespace granular {

// A type whose values are numbers to us. Infinite dates and times become NaN.
struct NumberType {
  Unit unit;
  double (*read)(Datum);
};

// `type` must not be a domain.
std::optional<NumberType> NumberTypeOf(Oid type);

}  // namespace granular
