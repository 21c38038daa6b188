#pragma once

#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/cluster/shapes.h"
#include "core/table/feature.h"

// How finely a column is measured.
namespace granular {

// A change of level, or of a number with few values, is as far as this share of another number's
// range. In a column that is unrelated to all others, it only breaks ties.
inline constexpr double kFlagStep = 0.25;
inline constexpr double kUnrelatedStep = 1.0 / 128;
inline constexpr double kMostCoarseSteps = 4.5;

// The smallest gap between sorted values; 0 unless three or more differ.
double LeastStep(std::vector<double> sorted);

// The encoding of a value that has moved at random within its step.
double Jittered(const Feature& feature, double value, double step, Random& random);

// `z` holds the features of some rows, with no gaps.
Grain MeasureGrain(std::span<const Feature> features, const Matrix& z, uint64_t seed);

}  // namespace granular
