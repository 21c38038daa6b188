#pragma once

#include <span>
#include <vector>

#include "core/base/grid.h"
#include "core/base/random.h"
#include "core/learn/type2_recipe.h"

// The premises of type-2 rules: clusters of rows, each with a footprint of uncertainty on every
// input. The rows must be in a random order, and a term's feature is its column.
namespace granular {

// As published, for points in the unit cube. There is an input for each of `origins`, and further
// columns are only clustered. A coefficient of variation is measured from the origin's farther end.
// Subtractive clustering may find fewer `rules`.
std::vector<Type2Rule> PublishedPremises(const Matrix& points, std::span<const Range> origins,
                                         Footprint footprint, int rules, Random& random);

// For standardised inputs, and the same whatever their original zeros. Sigmas are shrunk towards 1,
// and are at least `least_sigmas`.
std::vector<Type2Rule> ShrunkPremises(const Matrix& points, std::span<const double> least_sigmas,
                                      Footprint footprint, int rules, Random& random);

// Justifiable granularity: how far the best interval reaches below and above the median, when each
// side maximises ln(values covered) - alpha * length.
Range JustifiableReach(std::span<const double> values, double alpha);

// Maps each column to [0, 1], and returns how.
std::vector<Scaling> ScaleToUnitCube(Matrix& points);

}  // namespace granular
