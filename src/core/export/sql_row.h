#pragma once

#include <span>
#include <string>

#include "core/export/sql_steps.h"
#include "core/table/input.h"

namespace granular {

// Reads a table's columns in SQL as the asking functions read them. A model does not record the
// SQL types, so each expression has to suit every type that the column may have.
class SqlRow {
 public:
  SqlRow(std::span<const Input> inputs, SqlSteps& steps) : inputs_(inputs), steps_(steps) {}

  // A float8 that is NULL where the number is missing, and 0 where it is negligible beside `scale`.
  std::string Number(int input, int element, double scale);

  // 0 or 1 as a float8, or NULL.
  std::string Flag(int input);

  // A category's text, or NULL.
  std::string Level(int input);

  // Whether it is one of these levels, of which there must be one.
  std::string IsOneOf(int input, std::span<const std::string> levels);

  // Whether any used input has a value. Empty if none is used.
  std::string HasAValue();

 private:
  // In the column's own type, or as near as needed.
  std::string Value(int input);
  // NULL where it is missing.
  std::string Presence(int input);

  std::span<const Input> inputs_;
  SqlSteps& steps_;
  std::map<int, std::string> numbers_;  // one that has been read from each input
};

}  // namespace granular
