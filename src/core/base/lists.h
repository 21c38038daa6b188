#pragma once

#include <algorithm>
#include <vector>

#include "core/base/grid.h"

namespace granular {

// Those of 0 .. count - 1 that pass the test.
template <class Predicate>
std::vector<int> IndicesWhere(int count, Predicate is_chosen) {
  std::vector<int> chosen;
  for (int index = 0; index < count; ++index) {
    if (is_chosen(index)) chosen.push_back(index);
  }
  return chosen;
}

// Rising, and each once.
template <class T>
std::vector<T> Distinct(std::vector<T> values) {
  if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

template <class T>
std::vector<T> ColumnOf(const Grid<T>& grid, int column) {
  std::vector<T> values(grid.rows());
  for (int i = 0; i < grid.rows(); ++i) values[i] = grid[i][column];
  return values;
}

}  // namespace granular
