#pragma once

#include <string>
#include <vector>

#include "core/table/column.h"

namespace granular {

// A column as a model knows it.
struct Input : Column {
  // False for a column that the data ruled out. It keeps its place for rows matched by position.
  bool used = true;
  int length = 0;                   // of an array
  std::vector<std::string> levels;  // of a category
  bool more_levels = false;         // some rare ones were seen and not kept

  // Elements run from this to `length`; anything but an array has only element 0.
  int first_element() const { return kind == ColumnKind::kArray ? 1 : 0; }

  // With the element's number, from 1, for an array.
  std::string NameOf(int element) const;
};

void Transfer(Archive& archive, Input& input);

}  // namespace granular
