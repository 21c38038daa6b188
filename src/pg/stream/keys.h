#pragma once

#include <optional>
#include <span>
#include <string>

#include "pg/cell_reader.h"

// A key, or a row key, is the values of some columns as bytes. Equal values give equal bytes in any
// session and on any machine, and the columns' names are no part of them.
namespace granular::stream {

// The text of a column's values in UTF-8, or none for one that cannot be converted.
class TextReader {
 public:
  TextReader(const SqlField& column, bool is_label);
  std::optional<std::string_view> Read(NullableDatum value);

 private:
  CellReader reader_;
};

class KeyWriter {
 public:
  explicit KeyWriter(std::span<const SqlField> columns);

  size_t columns() const { return types_.size(); }

  // None if the key is too long or cannot be converted. Valid until the next call.
  std::optional<std::string_view> Write(std::span<const NullableDatum> values);

 private:
  bool Append(size_t column, NullableDatum value);

  std::vector<Oid> types_;
  std::vector<TextReader> texts_;
  std::string key_;
};

// As a JSON object.
Datum KeyToJsonb(std::string_view key, std::span<const SqlField> columns);

// None for a key that no model can have.
std::optional<std::string> KeyFromJsonb(Datum jsonb, std::span<const SqlField> columns);

}  // namespace granular::stream
