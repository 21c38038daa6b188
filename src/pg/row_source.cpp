#include "pg/row_source.h"

#include <utility>

#include "core/base/error.h"
#include "pg/datum.h"

extern "C" {
#include "access/htup_details.h"
#include "nodes/primnodes.h"
#include "utils/array.h"
#include "utils/typcache.h"
}

namespace granular {

void RowSource::AddField(std::string_view name, Oid type) {
  fields_.push_back(sql_fields_.emplace_back(name, type).field);
}

void RowSource::SetRecordType(FunctionCallInfo fcinfo, Oid type, int32 modifier) {
  type_ = InvalidOid;
  CallServer([&] {
    cached_type_ = type == RECORDOID ? nullptr : lookup_type_cache(type, TYPECACHE_TUPDESC);
    type_version_ = cached_type_ != nullptr ? cached_type_->tupDesc_identifier : 0;
    if (descriptor_ != nullptr) FreeTupleDesc(std::exchange(descriptor_, nullptr));
    MemoryContext previous = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);
    descriptor_ = lookup_rowtype_tupdesc_copy(type, modifier);
    MemoryContextSwitchTo(previous);
  });
  sql_fields_.clear();
  fields_.clear();
  attributes_.clear();
  for (int i = 0; i < descriptor_->natts; ++i) {
    const FormData_pg_attribute* attribute = TupleDescAttr(descriptor_, i);
    if (attribute->attisdropped) continue;
    AddField(NameStr(attribute->attname), attribute->atttypid);
    attributes_.push_back(i);
  }
  values_.resize(descriptor_->natts);
  nulls_ = std::make_unique<bool[]>(descriptor_->natts);  // NOLINT(modernize-avoid-c-arrays)
  type_ = type;
  modifier_ = modifier;
}

bool RowSource::LoadRecord(FunctionCallInfo fcinfo, Datum record) {
  varlena* value = AsVarlena(record);
  if (VARATT_IS_EXTENDED(value)) value = CallServer([&] { return pg_detoast_datum(value); });
  auto* header = reinterpret_cast<HeapTupleHeader>(value);
  const Oid type = HeapTupleHeaderGetTypeId(header);
  const int32 modifier = HeapTupleHeaderGetTypMod(header);
  const bool changed =
      type != type_ || modifier != modifier_ ||
      (cached_type_ != nullptr && cached_type_->tupDesc_identifier != type_version_);
  if (changed) SetRecordType(fcinfo, type, modifier);
  HeapTupleData tuple{};
  tuple.t_len = HeapTupleHeaderGetDatumLength(header);
  tuple.t_data = header;
  heap_deform_tuple(&tuple, descriptor_, values_.data(), nulls_.get());
  return changed;
}

bool RowSource::LoadColumns(FunctionCallInfo fcinfo, int names_argument,
                            int first_column_argument) {
  const bool is_first_call = arguments_ == nullptr;
  if (is_first_call) {
    Node* call = fcinfo->flinfo->fn_expr;
    Datum* names = nullptr;
    int count = -1;
    if (call != nullptr && IsA(call, FuncExpr) && !PG_ARGISNULL(names_argument) &&
        IsA(list_nth(reinterpret_cast<FuncExpr*>(call)->args, names_argument), Const)) {
      CallServer([&] {
        deconstruct_array(PG_GETARG_ARRAYTYPE_P(names_argument), TEXTOID, -1, false, TYPALIGN_INT,
                          &names, nullptr, &count);
      });
    }
    if (count != PG_NARGS() - first_column_argument) {
      throw Error(Fault::kBadArgument, "the names must be a constant with one name for each column",
                  "Call the function of the same name without the underscore.");
    }
    sql_fields_.clear();
    fields_.clear();
    for (int i = 0; i < count; ++i) {
      AddField(BytesOf(names[i]), get_fn_expr_argtype(fcinfo->flinfo, first_column_argument + i));
    }
  }
  arguments_ = &fcinfo->args[first_column_argument];
  return is_first_call;
}

bool RowSource::AllNull() const {
  for (int field = 0; field < Count(fields_); ++field) {
    if (!value(field).isnull) return false;
  }
  return true;
}

void RowReader::Add(const RowSource& source, int field, const Column& column, bool is_label) {
  if (field >= 0) {
    links_.push_back({field, Count(cells_), CellReader(source.sql_field(field), column, is_label)});
  }
  cells_.emplace_back();
}

}  // namespace granular
