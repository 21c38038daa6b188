#pragma once

#include <optional>
#include <span>

#include "core/evolve/cluster.h"
#include "core/evolve/event.h"

namespace granular {

// Keeps a cluster's anchor, and reports when the cluster has travelled well beyond its own width
// from there. A model that adapts would otherwise hide slow drift.
std::optional<Event> WatchDrift(Cluster& cluster, std::span<const Cluster> others,
                                std::span<const Ruler> rulers);

// Does not count the step from where the cluster lay before as travel.
void ExcuseShift(Cluster& cluster, std::span<const double> before);

}  // namespace granular
