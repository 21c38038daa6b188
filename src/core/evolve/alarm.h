#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/base/statistics.h"

namespace granular {

// How far a row lies from its cluster in one input.
struct Departure {
  int input = 0;
  double deviation = 0;  // in standard deviations
  Range usual = {};      // of that input in the cluster
};

// How a row differs from what was learned before it, in two ways that catch different faults.
struct Strangeness {
  // A normal input lies further out in about 1 row of 10,000.
  static constexpr double kFar = 4;

  double distance = 0;                // from the nearest rows, over all inputs
  bool is_at_home = false;            // it lies among the rows of a cluster, however small
  bool is_at_home_otherwise = false;  // it would, but for the input that deviates most

  int64_t cluster = 0;
  Departure widest = {};
  std::vector<Departure> far = {};  // all beyond kFar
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

// Learns which inputs have long tails. One bar for all would let a spiky input raise alerts among
// many calm ones, or hide their faults among few.
struct Tails {
  static constexpr int kMostRows = 8192;

  int rows = 0;
  // Of the rows that lay far out in each input, but not wildly; as far as the last that has any.
  std::vector<int> counts;

  int CountOf(int input) const { return input < std::ssize(counts) ? counts[input] : 0; }
  void Observe(std::span<const Departure> far);
  bool IsLong(int input) const;
  // The deviation that scores 3 in an input, given the one that does over all inputs.
  double Bar(int input, double common_bar) const;

  bool operator==(const Tails&) const = default;
};

// Turns strangeness into the anomaly score. `rows` is always the number learned so far.
struct Alarm {
  static constexpr int64_t kWarmUpRows = 128;
  static constexpr double kRareScore = 3;

  Gauge distance;
  Gauge deviation;
  Tails tails;

  // Calibration needs only some of the rows.
  static bool Samples(int64_t rows);
  void Observe(const Strangeness& strangeness);
  void CalibrateIfDue(int64_t rows);

  struct Verdict {
    double score = 0;
    Departure cause;
  };
  // Nothing during the warm-up.
  std::optional<Verdict> Judge(const Strangeness& strangeness, int64_t rows) const;
};

}  // namespace granular
