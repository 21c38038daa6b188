#pragma once

#include <vector>

#include "core/model/model.h"

namespace granular {

inline constexpr int kMostBackgroundRows = 32;

// What gets one effect: a used input, or one element of an array, with the features that read it.
struct Player {
  int input = 0;
  int element = 0;
  std::vector<int> features;
};

// In the order of the inputs.
std::vector<Player> PlayersOf(const Model& model);

// At least one row of features, within their ranges, that effects are measured from. A fit stores
// stand-ins for its training rows. Failing those, rows are drawn from the anomaly score's granules,
// and a model written by hand has the centres of its rules. Not for an evolving model.
Matrix BackgroundOf(const Model& model);

}  // namespace granular
