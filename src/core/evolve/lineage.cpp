#include "core/evolve/lineage.h"

#include <utility>

#include "core/base/grid.h"
#include "core/evolve/drift.h"
#include "core/evolve/surplus.h"

namespace granular {
namespace {

// A group needs both to get an id, and half as much to keep one.
constexpr double kBirthWeight = 6;
constexpr double kBirthShare = 0.015;
// A cluster that gains or loses this share to others has a new centre without having moved.
constexpr double kMostTraded = 0.25;

struct Group {
  std::vector<int> members;
  double weight = 0;
  double surplus = 0;
  double surplus_needed = 0;
  int64_t id = 0;
  int64_t parent = 0;  // the old cluster that gave it most

  bool Reaches(double share, double birth_weight) const {
    return weight >= share * birth_weight &&
           (surplus >= share * surplus_needed || weight >= kLargeCluster);
  }
};

// The weight that a group takes over from an old cluster.
struct Legacy {
  int group;
  int64_t from;
  double weight;
};

std::vector<Group> GroupsOf(std::span<const Granule> granules, std::span<const int> peaks,
                            std::span<const Ruler> rulers, double birth_weight) {
  std::vector<Group> groups(granules.size());
  for (int i = 0; i < Count(granules); ++i) {
    if (peaks[i] == i) groups[i].surplus_needed = SurplusNeeded(granules[i].center, rulers);
    groups[peaks[i]].weight += granules[i].weight;
    groups[peaks[i]].surplus += granules[i].surplus;
  }
  for (int i = 0; i < Count(granules); ++i) {
    if (groups[peaks[i]].Reaches(0.5, birth_weight)) groups[peaks[i]].members.push_back(i);
  }
  std::erase_if(groups, [](const Group& group) { return group.members.empty(); });
  return groups;
}

// The largest first.
std::vector<Legacy> LegaciesOf(std::span<const Granule> granules, std::span<const Group> groups) {
  std::vector<Legacy> legacies;
  for (int g = 0; g < Count(groups); ++g) {
    const int first = Count(legacies);
    for (const int i : groups[g].members) {
      const int64_t from = granules[i].cluster;
      if (from == 0) continue;
      auto found = std::ranges::find(legacies.begin() + first, legacies.end(), from, &Legacy::from);
      if (found == legacies.end()) found = legacies.insert(found, {g, from, 0});
      found->weight += granules[i].weight;
    }
  }
  std::ranges::stable_sort(legacies, std::greater(), &Legacy::weight);
  return legacies;
}

void Inherit(std::span<const Legacy> legacies, std::span<Group> groups) {
  for (const Legacy& legacy : legacies) {
    Group& group = groups[legacy.group];
    if (group.parent == 0) group.parent = legacy.from;
    const bool is_free = std::ranges::count(groups, legacy.from, &Group::id) == 0;
    if (group.id == 0 && is_free) group.id = legacy.from;
  }
}

double TradedWeight(std::span<const Legacy> legacies, int group, int64_t id) {
  double traded = 0;
  for (const Legacy& legacy : legacies) {
    if ((legacy.group == group) != (legacy.from == id)) traded += legacy.weight;
  }
  return traded;
}

// It names the input in which the cluster differs most from the other, or else from the stream.
Event EventOf(EventKind kind, const Cluster& cluster, const Cluster* other,
              std::span<const Ruler> rulers) {
  std::vector<double> gaps;
  for (int j = 0; j < Count(rulers); ++j) {
    const double from = other != nullptr ? other->center[j] : rulers[j].mean;
    gaps.push_back(std::abs(rulers[j].Scaled(cluster.center[j] - from)));
  }
  const int input = ArgMax(gaps);
  return {.kind = kind,
          .cluster_id = cluster.id,
          .other_id = other != nullptr ? other->id : 0,
          .input = input,
          .usual = cluster.Usual(input, rulers[input])};
}

}  // namespace

double BirthWeight(std::span<const Granule> granules) {
  return std::max(kBirthWeight, kBirthShare * TotalWeight(granules));
}

void Lineage::Update(std::span<Granule> granules, std::span<const int> peaks,
                     std::span<const Ruler> rulers, std::vector<Event>& events) {
  const double birth_weight = BirthWeight(granules);
  std::vector<Group> groups = GroupsOf(granules, peaks, rulers, birth_weight);
  const std::vector<Legacy> legacies = LegaciesOf(granules, groups);
  Inherit(legacies, groups);

  const Lineage before{ids_used, std::exchange(clusters, {})};
  for (Granule& granule : granules) granule.cluster = 0;
  for (int g = 0; g < Count(groups); ++g) {
    Group& group = groups[g];
    if (group.id == 0 && !group.Reaches(1, birth_weight)) continue;
    if (group.id == 0) group.id = ++ids_used;
    for (const int i : group.members) granules[i].cluster = group.id;
    Cluster cluster{RobustMoments(granules, group.members), group.id, {}};
    const Cluster* old = before.Find(group.id);
    const Cluster* parent = old != nullptr ? old : before.Find(group.parent);
    if (old == nullptr) {
      const EventKind kind = parent != nullptr ? EventKind::kSplit : EventKind::kBorn;
      events.push_back(EventOf(kind, cluster, parent, rulers));
    }
    if (parent != nullptr) {
      cluster.anchor = parent->anchor;
      if (TradedWeight(legacies, g, parent->id) > kMostTraded * group.weight) {
        ExcuseShift(cluster, parent->center);
      }
    }
    if (const std::optional<Event> moved = WatchDrift(cluster, before.clusters, rulers))
      events.push_back(*moved);
    clusters.push_back(std::move(cluster));
  }
  std::ranges::sort(clusters, {}, &Cluster::id);

  for (const Cluster& old : before.clusters) {
    if (Find(old.id) != nullptr) continue;
    const auto legacy = std::ranges::find(legacies, old.id, &Legacy::from);
    const Cluster* heir = legacy != legacies.end() ? Find(groups[legacy->group].id) : nullptr;
    const EventKind kind = heir != nullptr ? EventKind::kMerged : EventKind::kDied;
    events.push_back(EventOf(kind, old, heir, rulers));
  }
}

}  // namespace granular
