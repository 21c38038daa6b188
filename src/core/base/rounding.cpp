#include "core/base/rounding.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace granular {
namespace {

// The nearest multiple of 10^power from `value` towards `limit`, with more digits if that is needed
// to stay within the limit.
double RoundTowards(double value, double limit, int power) {
  const double direction = limit < value ? -1 : 1;
  for (int finer = power; finer > power - 4; --finer) {
    double rounded = RoundToPower(value, finer);
    if (direction * (rounded - value) < 0) {
      rounded = RoundToPower(ClampFinite(rounded + direction * std::pow(10.0, finer)), finer);
    }
    if (direction * (rounded - value) >= 0 && direction * (limit - rounded) >= 0) return rounded;
  }
  return value;
}

}  // namespace

int LeadingPower(double value) { return static_cast<int>(std::floor(std::log10(value))); }

double RoundToPower(double value, int power) {
  if (value == 0) return 0;
  const int decimals = LeadingPower(std::abs(value)) - power;
  if (decimals >= 16) return value;
  // Below the power, only 0 and the power itself are candidates.
  const double whole = decimals < 0 ? std::round(value / std::pow(10.0, power)) : 0;
  const std::string text =
      decimals < 0 ? fmt::format("{}e{}", whole, power) : fmt::format("{:.{}e}", value, decimals);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value + 0.0;
}

Range RoundOutward(Range range, Range extent) {
  if (!(range.HalfWidth() > 0)) return range;
  const int power = LeadingPower(ClampFinite(2 * range.HalfWidth())) - 1;
  // A small end keeps two digits of its own, so that 326 to 18,823 does not start at 0.
  const auto end = [&](double value, double limit) {
    const int own = value == 0 ? power : LeadingPower(std::abs(value)) - 1;
    return RoundTowards(value, limit, std::clamp(own, power - 1, power));
  };
  return {end(range.low, extent.low), end(range.high, extent.high)};
}

}  // namespace granular
