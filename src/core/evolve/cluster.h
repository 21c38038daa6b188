#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/evolve/granule.h"

namespace granular {

// Where a cluster lay, and how wide and heavy it was, when its drift was last reported.
struct Anchor {
  double weight = 0;
  std::vector<double> center;
  std::vector<double> width;
  int64_t age = 0;  // in groupings
};

// A group of granules with an id, and the moments of its rows when it was last grouped.
struct Cluster : Moments {
  int64_t id = 0;
  std::optional<Anchor> anchor;  // none while it is too light to tell

  // A standard deviation that errs on the wide side: for few rows, and for values in steps.
  double Width(int input, const Ruler& ruler) const;

  // How many widths a value lies from the centre.
  double Deviation(int input, const Ruler& ruler, double value) const;
};

// The moments of some granules, with lone rows pulled in so that a stray does not widen them.
Moments RobustMoments(std::span<const Granule> granules, std::span<const int> members);

}  // namespace granular
