#pragma once

#include <span>
#include <vector>

namespace granular {

// Degrees of membership in a type-2 set. The upper one is also the type-1 membership.
struct BoxGrades {
  double lower = 0;
  double upper = 0;
};

// The double box of Fuzzy eIX. Along each input, the upper membership is a trapezoid that is 1 in
// the inner box and 0 outside the outer one, and the lower is a triangle over the inner box.
struct Box {
  std::vector<double> center;
  std::vector<double> inner;  // half-widths
  std::vector<double> outer;

  // The least over the inputs that are not NaN.
  BoxGrades GradesOf(std::span<const double> row) const;
};

}  // namespace granular
