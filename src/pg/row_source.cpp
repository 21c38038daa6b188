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
namespace {

// By the rule that PostgreSQL caches offsets by: they are fixed up to the first value of varying
// length, and for that one too if it needs no padding.
std::vector<int> FixedOffsets(TupleDesc descriptor) {
  std::vector<int> offsets(descriptor->natts, -1);
  size_t end = 0;
  for (int i = 0; i < descriptor->natts; ++i) {
    const FormData_pg_attribute* attribute = TupleDescAttr(descriptor, i);
    const size_t start = att_align_nominal(end, attribute->attalign);
    if (attribute->attlen > 0 || start == end) offsets[i] = static_cast<int>(start);
    if (attribute->attlen <= 0) break;
    end = start + attribute->attlen;
  }
  return offsets;
}

}  // namespace

void RowSource::ClearFields(int room) {
  sql_fields_.clear();
  fields_.clear();
  sql_fields_.reserve(room);
  fields_.reserve(room);
}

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
  ClearFields(descriptor_->natts);
  offsets_ = FixedOffsets(descriptor_);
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
  record_ = header;
  is_deformed_ = false;
  const bool is_whole = (header->t_infomask & HEAP_HASNULL) == 0 &&
                        static_cast<int>(HeapTupleHeaderGetNatts(header)) >= descriptor_->natts;
  data_without_nulls_ = is_whole ? reinterpret_cast<const char*>(header) + header->t_hoff : nullptr;
  return changed;
}

void RowSource::Deform() const {
  if (std::exchange(is_deformed_, true)) return;
  HeapTupleData tuple{};
  tuple.t_len = HeapTupleHeaderGetDatumLength(record_);
  tuple.t_data = record_;
  heap_deform_tuple(&tuple, descriptor_, values_.data(), nulls_.get());
}

NullableDatum RowSource::value(int field) const {
  if (arguments_ != nullptr) return arguments_[field];
  Deform();
  return {values_[attributes_[field]], nulls_[attributes_[field]]};
}

void RowSource::SetColumnTypes(FunctionCallInfo fcinfo, int names_argument,
                               int first_column_argument) {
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
  ClearFields(count);
  for (int i = 0; i < count; ++i) {
    AddField(BytesOf(names[i]), get_fn_expr_argtype(fcinfo->flinfo, first_column_argument + i));
  }
}

bool RowSource::AllNull() const {
  for (int field = 0; field < Count(fields_); ++field) {
    if (!value(field).isnull) return false;
  }
  return true;
}

void RowReader::Add(const RowSource& source, int field, const Column& column, bool is_label) {
  Link link{field, -1, Count(cells_)};
  cells_.emplace_back();
  if (field < 0) return;
  CellReader reader(source.sql_field(field), column, is_label);
  const FormData_pg_attribute* attribute = nullptr;
  if (source.arguments_ == nullptr) {
    link.place = source.attributes_[field];
    link.offset = source.offsets_[link.place];
    attribute = TupleDescAttr(source.descriptor_, link.place);
  }
  has_every_offset_ &= link.offset >= 0;
  if (reader.copies_a_double()) {
    doubles_.push_back(link);
  } else {
    others_.push_back({link, attribute != nullptr ? attribute->attlen : int16{0},
                       attribute != nullptr && attribute->attbyval, std::move(reader)});
  }
}

template <class ValueAt>
void RowReader::ReadEach(ValueAt value_at) {
  Cell* cells = cells_.data();
  for (const Link& link : doubles_) {
    const NullableDatum value = value_at(link, sizeof(double), FLOAT8PASSBYVAL);
    cells[link.cell].number = value.isnull ? kNaN : DatumGetFloat8(value.value);
  }
  for (ReadingLink& link : others_) {
    link.reader.Read(value_at(link, link.length, link.by_value), cells[link.cell]);
  }
}

Row RowReader::Read(const RowSource& source) {
  if (const NullableDatum* arguments = source.arguments_) {
    ReadEach(
        [=](const Link& link, int /*length*/, bool /*by_value*/) { return arguments[link.place]; });
  } else if (const char* data = source.data_without_nulls_; data != nullptr && has_every_offset_) {
    ReadEach([=](const Link& link, int length, bool by_value) {
      return Present(fetch_att(data + link.offset, by_value, length));
    });
  } else {
    source.Deform();
    const Datum* values = source.values_.data();
    const bool* nulls = source.nulls_.get();
    ReadEach([=](const Link& link, int /*length*/, bool /*by_value*/) {
      return NullableDatum{values[link.place], nulls[link.place]};
    });
  }
  return cells_;
}

}  // namespace granular
