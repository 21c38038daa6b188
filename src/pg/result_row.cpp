#include "pg/result_row.h"

#include <array>

#include "core/base/error.h"
#include "pg/guard.h"

extern "C" {
#include "access/htup_details.h"
#include "funcapi.h"
}

namespace granular {

Datum ResultRow::Of(FunctionCallInfo fcinfo, std::initializer_list<Column> columns) {
  constexpr size_t kMostColumns = 4;
  if (type_ == nullptr) {
    CallServer([&] {
      MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
      get_call_result_type(fcinfo, nullptr, &type_);
      MemoryContextSwitchTo(caller);
    });
  }
  // Its owner could have altered the type.
  GRANULAR_CHECK(type_ != nullptr && type_->natts == std::ssize(columns));
  std::array<Datum, kMostColumns> values{};
  std::array<bool, kMostColumns> nulls{};
  for (int i = 0; const Column& column : columns) {
    GRANULAR_CHECK(TupleDescAttr(type_, i)->atttypid == column.type);
    values.at(i) = column.value.value;
    nulls.at(i++) = column.value.isnull;
  }
  return CallServer(
      [&] { return HeapTupleGetDatum(heap_form_tuple(type_, values.data(), nulls.data())); });
}

}  // namespace granular
