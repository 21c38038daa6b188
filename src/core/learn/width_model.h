#pragma once

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/learn/type2_recipe.h"
#include "core/model/widths.h"

namespace granular {

// Rows with the errors of models that had not seen them, in the scaled units of the rules.
struct HeldOutErrors {
  Matrix z;
  std::vector<double> estimates;
  std::vector<double> errors;  // the target minus the estimate
  std::vector<double> weights;

  int rows() const { return z.rows(); }
  HeldOutErrors Subset(std::span<const int> chosen) const;
};

// Type-2 rules that conclude an interval of errors, and the trend that scales them.
struct WidthModel {
  Type2RuleBase base;
  Widths widths;
};

// An error's size, which is never quite zero, so that a noise-free target has a logarithm.
inline double ErrorSize(double error) { return std::abs(error) + 1e-9; }

// Widths of low interval score at this coverage. They are not yet calibrated.
WidthModel FitWidthModel(const HeldOutErrors& all, const Type2Recipe& recipe, double coverage,
                         Random& random);

}  // namespace granular
