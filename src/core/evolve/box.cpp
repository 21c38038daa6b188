#include "core/evolve/box.h"

#include <algorithm>
#include <cmath>

namespace granular {
namespace {

double Ramp(double gap, double top, double foot) {
  if (gap <= top) return 1;
  return gap < foot ? (foot - gap) / (foot - top) : 0;
}

}  // namespace

BoxGrades Box::GradesOf(std::span<const double> row) const {
  BoxGrades grades{1, 1};
  for (size_t j = 0; j < row.size() && grades.upper > 0; ++j) {
    if (std::isnan(row[j])) continue;
    const double gap = std::abs(row[j] - center[j]);
    grades.lower = std::min(grades.lower, Ramp(gap, 0, inner[j]));
    grades.upper = std::min(grades.upper, Ramp(gap, inner[j], outer[j]));
  }
  return grades;
}

}  // namespace granular
