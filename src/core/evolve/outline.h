#pragma once

#include <cstdint>
#include <vector>

#include "core/base/statistics.h"
#include "core/evolve/box.h"

namespace granular {

// A cluster or a granule as users see it.
struct Outline {
  int64_t id = 0;
  double share = 0;  // of the remembered rows
  std::vector<double> center;
  std::vector<Range> usual;  // where most of its rows lie along each input
};

struct BoxRule {
  Outline outline;
  Box box;
  int64_t cluster = 0;  // 0 is none, here and below
  int label = 0;
};

}  // namespace granular
