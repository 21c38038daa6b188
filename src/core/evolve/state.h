#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/evolve/adaptive.h"
#include "core/evolve/published_eix.h"

namespace granular {

class Archive;
class Packing;

// All that an evolver has learned. docs/evolving.md describes each part.
struct EvolvedState {
  int64_t rows_skipped = 0;
  std::vector<std::string> labels;
  Alarm alarm;
  // Exactly one is there.
  std::optional<AdaptiveState> adaptive;
  std::optional<PublishedState> published;
};

// These check the types only. CheckState does the rest.
void Transfer(Archive& archive, EvolvedState& state);
void Transfer(Packing& packing, EvolvedState& state);

// Refuses a state that a learner with these settings could not safely go on from.
void CheckState(const EvolvedState& state, const EvolveSettings& settings, int inputs);

}  // namespace granular
