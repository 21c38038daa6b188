#pragma once

#include <span>
#include <vector>

#include "core/evolve/cluster.h"
#include "core/evolve/event.h"

namespace granular {

// What a group of granules must weigh to become a cluster, and the surplus that it must have.
double BirthWeight(std::span<const Granule> granules);
inline constexpr double kBirthSurplus = 5;
// A cluster of this weight is beyond doubt, whatever its surplus.
inline constexpr double kLargeCluster = 32;

// Keeps the ids of clusters through regroupings, and tells what became of each.
struct Lineage {
  int64_t ids_used = 0;
  std::vector<Cluster> clusters;  // by rising id

  // Counts rather than searches: there are few clusters, and no branch to guess.
  const Cluster* Find(int64_t id) const {
    size_t place = 0;
    for (const Cluster& cluster : clusters) place += cluster.id < id ? 1 : 0;
    return place < clusters.size() && clusters[place].id == id ? &clusters[place] : nullptr;
  }

  bool IsLarge(int64_t id) const {
    const Cluster* cluster = Find(id);
    return cluster != nullptr && cluster->weight >= kLargeCluster;
  }

  // Makes clusters of the groups that are heavy enough, and sets each granule's cluster. `peaks`
  // names each granule's group by one of its members.
  void Update(std::span<Granule> granules, std::span<const int> peaks,
              std::span<const Ruler> rulers, std::vector<Event>& events);
};

}  // namespace granular
