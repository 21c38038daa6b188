#pragma once

#include "core/kernels/aligned.h"

namespace granular {

// Adam (Kingma and Ba) with the penalty 1/2 sum strength * (parameter - anchor)^2. All vectors have
// one length, a multiple of kLaneStep.
class Adam {
 public:
  using Floats = AlignedVector<float>;

  Adam(Floats strengths, Floats anchors);

  void Step(Floats& parameters, const Floats& gradient, double rate, double penalty_factor);

  struct State {
    Floats strengths;
    Floats anchors;
    Floats mean;
    Floats mean_square;
  };

 private:
  State state_;
  double mean_bias_ = 1;
  double square_bias_ = 1;
};

}  // namespace granular
