#pragma once

#include <span>
#include <vector>

#include "core/evolve/cluster.h"
#include "core/evolve/event.h"

namespace granular {

// What a group of granules must weigh to become a cluster.
double BirthWeight(std::span<const Granule> granules);

// Keeps the ids of clusters through regroupings, and tells what became of each.
struct Lineage {
  int64_t ids_used = 0;
  std::vector<Cluster> clusters;  // by rising id

  const Cluster* Find(int64_t id) const;

  // Makes clusters of the groups that are heavy enough, and sets each granule's cluster. `peaks`
  // names each granule's group by one of its members.
  void Update(std::span<Granule> granules, std::span<const int> peaks,
              std::span<const Ruler> rulers, std::vector<Event>& events);
};

}  // namespace granular
