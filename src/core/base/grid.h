#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <span>
#include <vector>

namespace granular {

template <class Container>
constexpr int Count(const Container& container) {
  return static_cast<int>(std::size(container));
}

constexpr int RoundUp(int value, int step) { return (value + step - 1) / step * step; }

// Ties go to the lower index, here and in the two functions below.
template <class Container>
int ArgMax(const Container& values) {
  return static_cast<int>(std::max_element(values.begin(), values.end()) - values.begin());
}

template <class Container>
int ArgMin(const Container& values) {
  return static_cast<int>(std::min_element(values.begin(), values.end()) - values.begin());
}

// 0 .. count - 1
inline std::vector<int> Indices(int count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// The indices 0 .. count - 1 by rising key(index).
template <class Key>
std::vector<int> OrderBy(int count, Key key) {
  std::vector<int> order = Indices(count);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return key(a) < key(b); });
  return order;
}

// A row-major table of numbers. Files that need linear algebra view it through linear_algebra.h,
// which keeps Eigen out of the others.
template <class T>
class Grid {
 public:
  Grid() = default;
  Grid(int rows, int columns, T fill = T())
      : rows_(rows), columns_(columns), values_(static_cast<size_t>(rows) * columns, fill) {}

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  T* data() { return values_.data(); }
  const T* data() const { return values_.data(); }
  std::span<T> flat() { return values_; }
  std::span<const T> flat() const { return values_; }

  std::span<T> operator[](int row) { return {data() + Start(row), static_cast<size_t>(columns_)}; }
  std::span<const T> operator[](int row) const {
    return {data() + Start(row), static_cast<size_t>(columns_)};
  }

  Grid Rows(std::span<const int> chosen) const {
    Grid result(Count(chosen), columns_);
    for (int i = 0; i < result.rows_; ++i) std::ranges::copy((*this)[chosen[i]], result[i].begin());
    return result;
  }

  Grid Columns(std::span<const int> chosen) const {
    Grid result(rows_, Count(chosen));
    for (int i = 0; i < rows_; ++i) {
      std::ranges::transform(chosen, result[i].begin(), [&](int j) { return (*this)[i][j]; });
    }
    return result;
  }

 private:
  size_t Start(int row) const { return static_cast<size_t>(row) * columns_; }

  int rows_ = 0;
  int columns_ = 0;
  std::vector<T> values_;
};

using Matrix = Grid<double>;

}  // namespace granular
