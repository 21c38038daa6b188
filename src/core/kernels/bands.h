#pragma once

#include <array>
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

// The lower planes of general type-2 sets, each of which reaches some way from a term's grade.
struct SecondarySets {
  static constexpr int kPlanes = 4;

  SecondarySets(int rules, int dimensions)
      : centers(rules, dimensions),
        sharpness(centers),
        lower(rules, kPlanes),
        upper(rules, kPlanes) {}

  Panel centers;
  Panel sharpness;  // 0 where a rule has no term
  std::array<double, kPlanes> reaches{};
  bool is_scaled = false;  // then a reach is multiplied by the grade

  // For each rule and plane, the products of its terms' least and greatest grades.
  Panel lower;
  Panel upper;
};

// Sets `lower` and `upper`, which may underflow.
void FireSecondarySets(SecondarySets& sets, const double* z);

// The items are rows or planes and the dimensions are rules. Adds to each row's sum `factor` times
// the greatest mean of `values` under weights between `lower` and `upper`. `falling` orders the
// values.
void AddGreatestMeans(const Panel& lower, const Panel& upper, std::span<const double> values,
                      std::span<const int> falling, double factor, Panel& sums);

}  // namespace granular
