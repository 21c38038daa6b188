#pragma once

#include "core/kernels/aligned.h"

namespace granular {

// Adam (Kingma and Ba) with the penalty 1/2 sum strength * (parameter - anchor)^2. All vectors have
// one length, a multiple of twice kLaneStep.
struct Adam {
  using Floats = AlignedVector<float>;

  explicit Adam(size_t size)
      : strengths(size), anchors(size), step_scales(size, 1), mean(size), mean_square(size) {}

  void Step(Floats& parameters, const Floats& gradient, double rate, double penalty_factor);

  // The caller may change these three at any time.
  Floats strengths;
  Floats anchors;
  Floats step_scales;

  Floats mean;
  Floats mean_square;
  double mean_bias = 1;
  double square_bias = 1;
};

}  // namespace granular
