#pragma once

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

  std::vector<double> inner;  // the half-widths of the inner box
  std::vector<Border> borders;
  int64_t id = 0;
  int64_t rows = 0;
  int64_t last_row = 0;
  int label = 0;  // 0 is none, here and below
  int64_t cluster = 0;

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

// The place of a granule in a list by rising id, or -1.
int FindGranule(std::span<const Granule> granules, int64_t id);

}  // namespace granular
