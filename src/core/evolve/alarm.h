#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/statistics.h"

namespace granular {

// How a row differs from what was learned before it, in two ways that catch different faults.
struct Strangeness {
  double distance = 0;      // from the nearest rows, over all inputs
  double deviation = 0;     // from its cluster in one input, in standard deviations
  bool is_at_home = false;  // it lies among the rows of a cluster, however small

  int64_t cluster = 0;
  int input = 0;     // the one that deviates most
  Range usual = {};  // of that input in the cluster
};

// The distance costs most, and cannot take a row that is at home past Alarm::kRareScore.
enum class Detail { kFull, kEnoughForRareScores };

// Learns which values of a measure are usual, and which are rare enough for an alert.
struct Gauge {
  static constexpr int kBins = 96;
  static constexpr int kMostValues = 4096;

  std::vector<int> counts = std::vector<int>(kBins);  // of recent values, on a log scale
  double usual = 1;                                   // the value that scores 1
  double rare = 3;                                    // the value that scores 3

  void Observe(double value);
  void Calibrate(double least_rare);
  double Score(double value) const;
};

// Turns strangeness into the anomaly score. `rows` is always the number learned so far.
struct Alarm {
  static constexpr int64_t kWarmUpRows = 128;
  static constexpr double kRareScore = 3;

  Gauge distance;
  Gauge deviation;

  // Calibration needs only some of the rows.
  static bool Samples(int64_t rows);
  void Observe(const Strangeness& strangeness);
  void CalibrateIfDue(int64_t rows);

  // Nothing during the warm-up.
  std::optional<double> Score(const Strangeness& strangeness, int64_t rows) const;
};

}  // namespace granular
