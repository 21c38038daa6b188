#pragma once

#include "core/base/statistics.h"

namespace granular {

// The nearest multiple of 10^power, as the double that its decimal text would be read as.
double RoundToPower(double value, int power);

// The power of ten of a positive number's first digit.
int LeadingPower(double value);

// A range with ends that are short to print: a little wider, but no wider than `extent`.
Range RoundOutward(Range range, Range extent);

}  // namespace granular
