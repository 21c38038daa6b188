#pragma once

#include <memory>
#include <span>
#include <vector>

#include "pg/cell_reader.h"

struct TupleDescData;
struct TypeCacheEntry;

namespace granular {

// The row that a call was given: a record, or the columns that the planner spread it into.
class RowSource {
 public:
  // Each returns true if the row's type is not that of the last call. What was made from fields()
  // must then be made again.
  bool LoadRecord(FunctionCallInfo fcinfo, Datum record);
  bool LoadColumns(FunctionCallInfo fcinfo, int names_argument, int first_column_argument);

  std::span<const Field> fields() const { return fields_; }
  const SqlField& sql_field(int field) const { return sql_fields_[field]; }
  NullableDatum value(int field) const {
    if (arguments_ != nullptr) return arguments_[field];
    return {values_[attributes_[field]], nulls_[attributes_[field]]};
  }
  bool AllNull() const;

 private:
  void SetRecordType(FunctionCallInfo fcinfo, Oid type, int32 modifier);
  void AddField(std::string_view name, Oid type);

  std::vector<SqlField> sql_fields_;
  std::vector<Field> fields_;

  const NullableDatum* arguments_ = nullptr;

  Oid type_ = InvalidOid;
  int32 modifier_ = -1;
  const TypeCacheEntry* cached_type_ = nullptr;  // of a named type, which ALTER TABLE can change
  uint64 type_version_ = 0;
  TupleDescData* descriptor_ = nullptr;
  std::vector<int> attributes_;  // for each field; dropped columns leave gaps
  std::vector<Datum> values_;
  std::unique_ptr<bool[]> nulls_;  // NOLINT(modernize-avoid-c-arrays): vector<bool> has no data()
};

// Reads chosen fields of a row into cells.
class RowReader {
 public:
  // Adds a cell. With a negative field it is always missing.
  void Add(const RowSource& source, int field, const Column& column, bool is_label = false);

  Row Read(const RowSource& source) {
    for (Link& link : links_) link.reader.Read(source.value(link.field), cells_[link.cell]);
    return cells_;
  }

  size_t bytes() const { return links_.size() * sizeof(Link) + cells_.size() * sizeof(Cell); }

 private:
  struct Link {
    int field;
    int cell;
    CellReader reader;
  };

  std::vector<Link> links_;
  std::vector<Cell> cells_;
};

}  // namespace granular
