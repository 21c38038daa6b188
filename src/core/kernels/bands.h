#pragma once

#include <span>

#include "core/kernels/panel.h"

// The hot loops of type-2 rules. Like those of panel.h, they give the same bits on every processor.
namespace granular {

// Gaussians that are moved away from the point by a shift, or towards it by a negative one.
struct ShiftedGaussians {
  ShiftedGaussians(int items, int dimensions)
      : centers(items, dimensions), shifts(centers), sharpness(centers) {}

  Panel centers;
  Panel shifts;
  Panel sharpness;
};

// For each item, -1/2 sum (max(|z - center| + shift, 0) * sharpness)^2. The padding of `out` is
// left far below every item.
void ShiftedLogFirings(const ShiftedGaussians& sets, const double* z, Panel& out);

// The items are rows and the dimensions are rules. Adds to each row's sum `factor` times the
// greatest mean of `values` under weights between `lower` and `upper`. `falling` orders the values.
void AddGreatestMeans(const Panel& lower, const Panel& upper, std::span<const double> values,
                      std::span<const int> falling, double factor, Panel& sums);

}  // namespace granular
