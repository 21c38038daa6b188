#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/evolve/moments.h"

namespace granular {

// The faded count of a granule's rows that lay close to halfway to another granule.
struct Border {
  int64_t other = 0;
  double weight = 0;
};

// Some rows that lie close together.
struct Granule : Moments {
  static constexpr int kMostBorders = 8;
  static constexpr double kMostSurplus = 32;

  std::vector<double> inner;  // the half-widths of the inner box
  std::vector<Border> borders;
  int64_t id = 0;
  int64_t rows = 0;
  int64_t last_row = 0;
  int label = 0;  // 0 is none, here and below
  int64_t cluster = 0;
  // Its rows beyond the trickle that rare faults bring. Weights fade too soon to tell a state of 3%
  // of the rows from faults in 1%, but over time the one builds up a surplus and the other does
  // not.
  double surplus = 0;

  bool Admits(int other_label) const {
    return label == other_label || label == 0 || other_label == 0;
  }

  void Take(std::span<const double> row);
  void Merge(const Granule& other);
  void Fade(double factor);

  void CountBorderRow(int64_t other);
  double BorderWith(int64_t other) const;
};

double TotalWeight(std::span<const Granule> granules);

// Finds granules by id. The list must outlive it, and its ids must rise.
class GranuleIndex {
 public:
  explicit GranuleIndex(std::span<const Granule> granules);

  // The place in the list, or -1.
  int Find(int64_t id) const;

 private:
  static constexpr size_t kSlots = 1024;

  std::span<const Granule> granules_;
  // By the low bits of the id. Searching alone took a tenth of the time to learn noise.
  std::array<int16_t, kSlots> last_places_{};
};

}  // namespace granular
