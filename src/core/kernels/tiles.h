#pragma once

#include <span>

#include "core/base/grid.h"
#include "core/kernels/aligned.h"

namespace granular {

// Training rows in single precision, cut into tiles that fit the first-level cache.
struct Tiles {
  static constexpr int kMostRows = 64;

  // Takes the first weights.size() rows. Short tiles are filled with rows of no weight.
  Tiles(const Matrix& z, std::span<const double> y, std::span<const double> weights);

  static size_t RowStride(int features) { return RoundUp(features + 1, kLaneStep); }

  int count;
  size_t width;
  AlignedVector<float> by_feature;  // [tile][feature, then 1][row]
  AlignedVector<float> by_row;      // [tile][row][feature, then 1, then padding]
  AlignedVector<float> targets;
  AlignedVector<float> row_weights;  // they sum to 1 in the average tile
};

}  // namespace granular
