#pragma once

#include <vector>

#include "core/table/table.h"

namespace granular {

// A table's rows in the form in which a model is asked about them.
class RowsAsAsked {
 public:
  explicit RowsAsAsked(const Table& table)
      : table_(table), cells_(table.inputs.size()), numbers_(table.series.size()) {}

  Row operator[](int row) {
    for (size_t s = 0; s < numbers_.size(); ++s) {
      const Series& series = table_.series[s];
      const double value = numbers_[s] = series.values[row];
      Cell& cell = cells_[series.input];
      if (series.is_category()) {
        cell.text = std::isnan(value) ? std::string_view() : series.levels[static_cast<int>(value)];
      } else if (series.element == 0) {
        cell.number = value;
      } else if (series.element == 1) {
        cell.elements = std::span(numbers_).subspan(s, table_.inputs[series.input].length);
      }
    }
    return cells_;
  }

 private:
  const Table& table_;
  std::vector<Cell> cells_;
  std::vector<double> numbers_;
};

}  // namespace granular
