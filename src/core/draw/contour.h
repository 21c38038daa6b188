#pragma once

#include <span>
#include <vector>

#include "core/base/grid.h"
#include "core/draw/drawing.h"

namespace granular::draw {

// The closed loops around where a field is at least `level`; holes run the other way round.
// field[i][j] is finite, and is the value at (xs[i], ys[j]).
std::vector<Trace> Contours(const Matrix& field, double level, std::span<const double> xs,
                            std::span<const double> ys);

}  // namespace granular::draw
