#pragma once

#include <vector>

#include "core/base/statistics.h"

namespace granular {

class Archive;

// How large the scores of held-out rows were. A regressor's score is its error in half-widths, and
// a classifier's is 1 minus the probability that it gave the true label.
struct Calibration {
  double coverage = 0;  // the level that is used when none is asked for
  // Both rise. A share levels[i] of new rows is expected to score at most scores[i].
  std::vector<double> levels;
  std::vector<double> scores;

  // Infinite if the rows were too few to tell.
  double ScoreAt(double level) const;
};

// 0.9 is not quite nine tenths, and must still be reached by the ninth of nine rows.
constexpr bool Reaches(double share, double level) { return share >= level - 1e-12; }

// Winkler's score: the width, and a fine for a miss that makes the true quantiles score lowest.
inline double IntervalScore(Range interval, double value, double coverage) {
  const double miss = std::abs(value - interval.Clamp(value));
  return interval.high - interval.low + 2 / (1 - coverage) * miss;
}

void Transfer(Archive& archive, Calibration& calibration);

}  // namespace granular
