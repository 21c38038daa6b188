#pragma once

#include <span>
#include <string>

#include "core/table/column.h"

// Numbers and lists as a person would write them.
namespace granular {

// To 12 digits, or as a date, time or interval.
std::string ValueText(double value, Unit unit);

// "3 to 14", or one value if the ends are equal.
std::string RangeText(Range range, Unit unit);

// With as many digits as its range makes meaningful: "about 31 (19 to 47)".
std::string EstimateText(double mean, Range range, Unit unit);

// With a sign and two digits: "+1.9", "-3 days".
std::string ChangeText(double change, Unit unit);

// "x1.03", with two digits of its distance from 1.
std::string FactorText(double log_factor);

// Never rounded to 0% or 100% unless it all but is.
std::string PercentText(double share);

// "a", "one of a, b, c", or with `negated` "not a", "none of a, b, c".
std::string LevelsText(std::span<const std::string> levels, bool negated);

// What a slope is stated for: "per weight", "per 100 weight", "per day of sold_on".
struct Step {
  double size;
  std::string text;
};

// `spread` is how much the input varies. With `near_spread`, a plain number that varies by far more
// or less than 1 steps by a power of ten near that.
Step StepOf(const std::string& name, Unit unit, double spread, bool near_spread);

}  // namespace granular
