#pragma once

#include <initializer_list>

#include "pg/server.h"

struct TupleDescData;

namespace granular {

// Makes values of the composite type that one call in a query returns.
class ResultRow {
 public:
  struct Column {
    Oid type;
    NullableDatum value;
  };

  Datum Of(FunctionCallInfo fcinfo, std::initializer_list<Column> columns);

 private:
  TupleDescData* type_ = nullptr;
};

}  // namespace granular
