#include "pg/cell_reader.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"
#include "pg/type_text.h"

extern "C" {
#include "access/transam.h"
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
}

namespace granular {
namespace {

constexpr size_t kMostPrinted = 4096;

// The type that text is read as, for a number of this unit.
Oid ParsedType(Unit unit) {
  if (IsMoment(unit)) return TIMESTAMPTZOID;
  if (unit == Unit::kTime) return TIMETZOID;
  return unit == Unit::kInterval ? INTERVALOID : FLOAT8OID;
}

[[noreturn]] void RefuseType(const Field& field, const Column& column) {
  std::string needed = column.kind == ColumnKind::kArray ? "an array of numbers" : "a number";
  if (column.unit != Unit::kPlain) {
    needed = fmt::format("type {}", NamesOf(column.unit)[static_cast<int>(column.unit)]);
  }
  throw Error(Fault::kWrongType,
              fmt::format("column {} has type {}, and the model needs {}", Quoted(column.name),
                          field.type_name, needed),
              "Cast it to the type that it had in training.");
}

}  // namespace

// Looking a type up is much of a one-row query's time, and a built-in type never changes.
SqlField SqlField::Unnamed(Oid declared_type) {
  static std::unordered_map<Oid, SqlField> built_in;
  if (declared_type >= FirstGenbkiObjectId) return SqlField(declared_type);
  const auto found = built_in.find(declared_type);
  if (found != built_in.end()) return found->second;
  return built_in.emplace(declared_type, SqlField(declared_type)).first->second;
}

SqlField::SqlField(std::string_view name, Oid declared_type) : SqlField(Unnamed(declared_type)) {
  field.name = ToUtf8(name);
}

SqlField::SqlField(Oid declared_type) : type(declared_type) {
  char category = 0;
  const char* type_name = CallServer([&] {
    bool preferred = false;
    type = getBaseType(declared_type);
    element_type = get_element_type(type);
    if (OidIsValid(element_type)) element_type = getBaseType(element_type);
    get_type_category_preferred(type, &category, &preferred);
    // Qualified, so that a model does not depend on the search path.
    return format_type_extended(type, -1,
                                type < FirstGenbkiObjectId ? 0 : FORMAT_TYPE_FORCE_QUALIFY);
  });
  field.type_name = ToUtf8(type_name);
  is_text = category == TYPCATEGORY_STRING || type == UNKNOWNOID;
  const std::optional<NumberType> element = NumberTypeOf(element_type);
  if (const std::optional<NumberType> number = NumberTypeOf(type)) {
    field.kind = ColumnKind::kNumber;
    field.unit = number->unit;
  } else if (element && element->unit == Unit::kPlain) {
    field.kind = ColumnKind::kArray;
  } else if (is_text || category == TYPCATEGORY_ENUM || type == BOOLOID || type == CHAROID ||
             type == UUIDOID) {
    field.kind = ColumnKind::kCategory;
    field.identifier = type == UUIDOID;
  }
}

CellReader::CellReader(const SqlField& source, const Column& column, bool is_label)
    : name_(column.name), type_(source.type), is_label_(is_label) {
  const bool is_array = column.kind == ColumnKind::kArray;
  Oid value_type = type_;
  if (column.kind != ColumnKind::kCategory) {
    if (source.is_text) {
      route_ = is_array ? Route::kParsedArray : Route::kParsedNumber;
      value_type = ParsedType(column.unit);
      parsed_type_ = is_array ? FLOAT8ARRAYOID : value_type;
    } else if (source.field.kind != column.kind ||
               ParsedType(source.field.unit) != ParsedType(column.unit)) {
      RefuseType(source.field, column);
    } else if (is_array) {
      route_ = Route::kArray;
      value_type = source.element_type;
    } else {
      route_ = type_ == FLOAT8OID ? Route::kFloat8 : Route::kNumber;
    }
  } else if ((type_ == TEXTOID || type_ == VARCHAROID) && GetDatabaseEncoding() == PG_UTF8) {
    route_ = Route::kUtf8;
  }
  if (const std::optional<NumberType> number = NumberTypeOf(value_type)) {
    read_number_ = number->read;
  }
  if (route_ == Route::kFloat8 || route_ == Route::kNumber || route_ == Route::kUtf8) return;
  CallServer([&] { get_typlenbyvalalign(value_type, &type_length_, &by_value_, &alignment_); });
}

void CellReader::ReadOther(Datum value, Cell& cell) {
  if (route_ == Route::kCategory) {
    const bool is_missing = read_number_ != nullptr && !std::isfinite(read_number_(value));
    cell.text = is_missing ? std::string_view() : CategoryText(value);
    return;
  }
  if (OidIsValid(parsed_type_)) value = ParseValue(parsed_type_, SourceText(value), name_);
  if (route_ == Route::kParsedNumber) {
    cell.number = read_number_(value);
  } else {
    cell.elements = Elements(value);
  }
}

// In the database's encoding.
std::string_view CellReader::SourceText(Datum value) const {
  if (type_ == TEXTOID || type_ == VARCHAROID) return BytesOf(value);
  if (type_ != BPCHAROID) return ToCString(PrintValue(type_, value));
  const std::string_view padded = BytesOf(value);
  return padded.substr(0, padded.find_last_not_of(' ') + 1);
}

std::string_view CellReader::CategoryText(Datum value) {
  switch (type_) {
    case TEXTOID:
    case VARCHAROID:
    case BPCHAROID:
      return ToUtf8(SourceText(value));
    case BOOLOID:
      return DatumGetBool(value) ? "true" : "false";
    case INETOID:  // its cast to text, unlike its output, always has the netmask
      return TextOf(CallServer([&] { return DirectFunctionCall1(network_show, value); }));
    case NUMERICOID:
      if (is_label_) break;
      value = CallServer([&] { return DirectFunctionCall1(numeric_trim_scale, value); });
      break;
    default:
      break;
  }
  if (!by_value_) return text_ = PrintValue(type_, value);
  if (const auto found = printed_.find(value); found != printed_.end()) return found->second;
  if (printed_.size() == kMostPrinted) printed_.clear();
  return printed_.emplace(value, PrintValue(type_, value)).first->second;
}

std::span<const double> CellReader::Elements(Datum value) {
  ArrayType* array = CallServer([&] { return DatumGetArrayTypeP(value); });
  int count = CallServer([&] { return ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)); });
  if (count > kMaxInputs) {
    throw Error(Fault::kOverLimit,
                fmt::format("column {} has an array of {} elements, and the limit on inputs is {}",
                            Quoted(name_), count, kMaxInputs),
                "Use a slice of it, or name it in the option \"ignore\".");
  }
  Datum* values = nullptr;
  bool* nulls = nullptr;
  CallServer([&] {
    deconstruct_array(array, ARR_ELEMTYPE(array), type_length_, by_value_, alignment_, &values,
                      &nulls, &count);
  });
  elements_.resize(count);
  for (int i = 0; i < count; ++i) elements_[i] = nulls[i] ? kNaN : read_number_(values[i]);
  return elements_;
}

}  // namespace granular
