#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "core/table/plan.h"
#include "pg/datum.h"
#include "pg/numbers.h"

namespace granular {

// A column of a SQL row. Domains are resolved.
struct SqlField {
  SqlField(std::string_view name, Oid declared_type);

  Field field;
  Oid type;
  Oid element_type = InvalidOid;  // of an array
  bool is_text = false;

 private:
  explicit SqlField(Oid declared_type);
  static SqlField Unnamed(Oid declared_type);
};

// Turns the values of one SQL column into the cells that one of a model's columns needs.
class CellReader {
 public:
  // An error if the type cannot give what the column needs. A label is exactly its value's text,
  // while the levels 3 and 3.0 of an input are one.
  CellReader(const SqlField& source, const Column& column, bool is_label = false);

  bool copies_a_double() const { return route_ == Route::kFloat8; }

  // The cell is valid until the next call, or until the current memory context is reset.
  void Read(NullableDatum value, Cell& cell) {
    if (value.isnull) {
      cell = {};
    } else if (route_ == Route::kFloat8) {
      cell.number = DatumGetFloat8(value.value);
    } else if (route_ == Route::kNumber) {
      cell.number = read_number_(value.value);
    } else if (route_ == Route::kUtf8) {
      cell.text = BytesOf(value.value);
    } else {
      ReadOther(value.value, cell);
    }
  }

 private:
  enum class Route { kFloat8, kNumber, kParsedNumber, kArray, kParsedArray, kUtf8, kCategory };

  void ReadOther(Datum value, Cell& cell);
  std::string_view SourceText(Datum value) const;
  std::string_view CategoryText(Datum value);
  std::span<const double> Elements(Datum value);

  Route route_ = Route::kCategory;
  double (*read_number_)(Datum) = nullptr;
  std::string name_;
  Oid type_;
  Oid parsed_type_ = InvalidOid;
  bool is_label_;
  // Of the elements of an array, else of the values.
  int16 type_length_ = 0;
  bool by_value_ = false;
  char alignment_ = 0;

  std::string text_;
  std::unordered_map<Datum, std::string> printed_;  // enums and numbers are slow to print
  std::vector<double> elements_;
};

}  // namespace granular
