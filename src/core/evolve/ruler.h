#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace granular {

// Follows the level and the spread of one input, so that inputs in any units can be compared.
struct Ruler {
  static constexpr double kLeastSpread = 1e-300;
  static constexpr double kFarthest = 1e6;          // in spreads
  static constexpr double kNegligibleGrain = 1e-6;  // of the spread
  static constexpr double kFirstRates = 8;          // over the number of changes

  double mean = 0;
  double spread = 0;  // the mean absolute deviation; 0 until the input has varied
  double grain = 0;   // what every step between two rows is a multiple of, such as 1 for a count
  double lowest = 0;
  double highest = 0;
  double previous = 0;
  int64_t changes = 0;

  // What distances are measured by: the mean and 1 / spread when they were last fixed.
  double origin = 0;
  double gain = 0;

  void Start(double x) { mean = lowest = highest = previous = x; }

  // Repeats are passed over, or a value that seldom changes would shrink its spread to nothing. The
  // rate has fallen to its least after `slowing_changes`, which saves a division.
  void Follow(double x, double least_rate, int64_t slowing_changes) {
    const double step = std::abs(x - previous);
    if (!(step > 0)) return;
    if (changes == 0) {
      grain = step;
      spread = std::max(step / 2, kLeastSpread);
      mean += (x - mean) / 2;
    } else {
      double rate = least_rate;
      if (changes < slowing_changes)
        rate = std::max(kFirstRates / static_cast<double>(changes + 16), rate);
      // Clamped, so that one wild value counts for little.
      const double error = std::min(std::max(x - mean, -4 * spread), 4 * spread);
      if (grain > kNegligibleGrain * spread) RefineGrain(step);
      mean += rate * error;
      spread = std::max(spread + rate * (std::abs(error) - spread), kLeastSpread);
    }
    lowest = std::min(lowest, x);
    highest = std::max(highest, x);
    previous = x;
    ++changes;
  }

  // One round of Euclid's algorithm. The least step would not do: rows that take turns between two
  // states never make a small one.
  void RefineGrain(double step) {
    constexpr double kRoundingError = 1e-3;
    grain = std::min(grain, step);
    if (step >= 1e9 * grain) return;
    const double grains = step / grain;
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and lround is a slow call.
    const double rest = std::abs(grains - static_cast<double>(static_cast<int64_t>(grains + 0.5)));
    if (rest > kRoundingError) grain *= rest;
  }

  void Fix() {
    origin = mean;
    gain = spread > 0 ? 1 / spread : 0;
  }

  // A difference in spreads. NaN stays NaN.
  double Scaled(double gap) const { return std::min(std::max(gap * gain, -kFarthest), kFarthest); }
  float Measure(double x) const { return static_cast<float>(Scaled(x - origin)); }

  // The grain, once it has come up often enough to be ordinary; else 0.
  double usual_step() const { return changes >= 4 ? grain : 0; }
};

}  // namespace granular
