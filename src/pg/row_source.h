#pragma once

#include <memory>
#include <span>
#include <vector>

#include "pg/cell_reader.h"

struct HeapTupleHeaderData;
struct TupleDescData;
struct TypeCacheEntry;

namespace granular {

// The row that a call was given: a record, or the columns that the planner spread it into.
class RowSource {
 public:
  // Each returns true if the row's type is not that of the last call. What was made from fields()
  // must then be made again.
  bool LoadRecord(FunctionCallInfo fcinfo, Datum record);
  bool LoadColumns(FunctionCallInfo fcinfo, int names_argument, int first_column_argument) {
    const bool is_first_call = arguments_ == nullptr;
    if (is_first_call) SetColumnTypes(fcinfo, names_argument, first_column_argument);
    arguments_ = &fcinfo->args[first_column_argument];
    return is_first_call;
  }

  std::span<const Field> fields() const { return fields_; }
  const SqlField& sql_field(int field) const { return sql_fields_[field]; }
  NullableDatum value(int field) const;
  bool AllNull() const;

 private:
  friend class RowReader;

  void SetRecordType(FunctionCallInfo fcinfo, Oid type, int32 modifier);
  void SetColumnTypes(FunctionCallInfo fcinfo, int names_argument, int first_column_argument);
  void ClearFields(int room);
  void AddField(std::string_view name, Oid type);
  void Deform() const;

  std::vector<SqlField> sql_fields_;
  std::vector<Field> fields_;

  const NullableDatum* arguments_ = nullptr;

  Oid type_ = InvalidOid;
  int32 modifier_ = -1;
  const TypeCacheEntry* cached_type_ = nullptr;  // of a named type, which ALTER TABLE can change
  uint64 type_version_ = 0;
  TupleDescData* descriptor_ = nullptr;
  std::vector<int> attributes_;  // for each field; dropped columns leave gaps
  // For each attribute, where it starts in a record that has no NULL, or -1 if that varies.
  std::vector<int> offsets_;

  HeapTupleHeaderData* record_ = nullptr;
  const char* data_without_nulls_ = nullptr;  // of the record, or null
  // The record is taken apart only if the offsets will not do.
  mutable bool is_deformed_ = false;
  mutable std::vector<Datum> values_;
  std::unique_ptr<bool[]> nulls_;  // NOLINT(modernize-avoid-c-arrays): vector<bool> has no data()
};

// Reads chosen fields of a row into cells.
class RowReader {
 public:
  // Adds a cell. With a negative field it is always missing.
  void Add(const RowSource& source, int field, const Column& column, bool is_label = false);

  Row Read(const RowSource& source);

  size_t bytes() const {
    return doubles_.size() * sizeof(Link) + others_.size() * sizeof(ReadingLink) +
           cells_.size() * sizeof(Cell);
  }

 private:
  struct Link {
    int place;  // among the arguments, or the record's attributes
    int offset;
    int cell;
  };
  struct ReadingLink : Link {
    int16 length;
    bool by_value;
    CellReader reader;
  };

  template <class ValueAt>
  void ReadEach(ValueAt value_at);

  std::vector<Link> doubles_;
  std::vector<ReadingLink> others_;
  bool has_every_offset_ = true;
  std::vector<Cell> cells_;
};

}  // namespace granular
