#include <utility>

#include "core/base/lists.h"
#include "core/evolve/adaptive.h"
#include "core/evolve/surplus.h"

namespace granular {
namespace {

// A row's distance is to the nearest rows that make up this share of all. Anomalies that pile up
// in one place stay strange for as long as they are fewer.
constexpr double kNearestShare = 0.15;
// In squared radii.
constexpr double kHomeReach = 3;
constexpr double kOdd = Strangeness::kFar;

// What a row is compared with while there is no cluster.
Cluster WholeStream(const AdaptiveState& state) {
  constexpr double kSigmasPerSpread = 1.25;
  Cluster whole;
  whole.weight = TotalWeight(state.granules);
  for (const Ruler& ruler : state.rulers) {
    whole.center.push_back(ruler.mean);
    whole.variance.push_back(Square(kSigmasPerSpread * ruler.spread));
  }
  return whole;
}

Strangeness Compare(std::span<const double> row, const Cluster& cluster,
                    std::span<const Ruler> rulers) {
  Strangeness result;
  for (int j = 0; j < Count(row); ++j) {
    const double deviation = std::isnan(row[j]) ? 0 : cluster.Deviation(j, rulers[j], row[j]);
    if (deviation > kOdd) result.far.push_back({j, deviation, cluster.Usual(j, rulers[j])});
    if (deviation > result.widest.deviation) result.widest = {j, deviation};
  }
  result.cluster = cluster.id;
  result.widest.usual = cluster.Usual(result.widest.input, rulers[result.widest.input]);
  return result;
}

// A row that is odd for the nearest cluster may be ordinary for a wider one further off.
Strangeness CompareWithClusters(std::span<const double> row, int64_t nearest,
                                const AdaptiveState& state) {
  Strangeness at_nearest = Compare(row, *state.lineage.Find(nearest), state.rulers);
  if (at_nearest.widest.deviation <= kOdd) {
    if (state.lineage.IsLarge(nearest)) return at_nearest;
    // A piece of a long tail may pass for a small cluster, and must not hide that tail.
    constexpr double kInTail = 5;
    for (const Cluster& cluster : state.lineage.clusters) {
      if (cluster.weight < 4 * kLargeCluster) continue;
      Strangeness in_tail = Compare(row, cluster, state.rulers);
      if (!in_tail.far.empty() && in_tail.widest.deviation < kInTail) return in_tail;
    }
    return at_nearest;
  }
  for (const Cluster& cluster : state.lineage.clusters) {
    Strangeness elsewhere = Compare(row, cluster, state.rulers);
    if (elsewhere.widest.deviation <= kOdd) return elsewhere;
  }
  return at_nearest;
}

// Strays may be enough for a cluster, and not be grouped yet or lie too thinly for that.
void CompareWithStrays(std::span<const double> row, std::span<const int> strays,
                       const AdaptiveState& state, Strangeness& result) {
  double weight = 0;
  double surplus = 0;
  for (const int i : strays) {
    weight += state.granules[i].weight;
    surplus += state.granules[i].surplus;
  }
  // The row itself adds one to the surplus.
  if (surplus + 1 < SurplusNeeded(row, state.rulers) && weight < kLargeCluster) return;
  if (weight < 0.75 * BirthWeight(state.granules)) return;
  const Cluster crowd{RobustMoments(state.granules, strays), 0, {}};
  const double deviation = Compare(row, crowd, state.rulers).widest.deviation;
  result.widest.deviation = std::min(result.widest.deviation, deviation);
  for (Departure& each : result.far) each.deviation = std::min(each.deviation, deviation);
  std::erase_if(result.far, [](const Departure& each) { return each.deviation <= kOdd; });
  result.is_at_home |= deviation <= kOdd;
}

bool HasOrdinaryRow(std::span<const double> rows, const AdaptiveState& state) {
  const size_t inputs = state.rulers.size();
  for (size_t at = 0; at < rows.size(); at += inputs) {
    for (const Cluster& cluster : state.lineage.clusters) {
      if (Compare(rows.subspan(at, inputs), cluster, state.rulers).far.empty()) return true;
    }
  }
  return false;
}

// A level that has held for all the recent rows is a new state, even if it lies too close to its
// cluster for a granule of its own, or the cluster has not been measured since.
void CompareWithRecentRows(std::span<const double> row, const AdaptiveState& state,
                           Strangeness& result) {
  const Cluster& cluster = *state.lineage.Find(result.cluster);
  const auto has_held = [&](const Departure& departure) {
    const int j = departure.input;
    const bool is_above = row[j] > cluster.center[j];
    double most = 0;
    for (size_t at = j; at < state.recent.size(); at += row.size()) {
      const double deviation = cluster.Deviation(j, state.rulers[j], state.recent[at]);
      if (deviation <= kOdd || (state.recent[at] > cluster.center[j]) != is_above) return false;
      most = std::max(most, deviation);
    }
    return departure.deviation <= 2 * most && !HasOrdinaryRow(state.recent, state);
  };
  if (std::erase_if(result.far, has_held) == 0) return;
  if (result.far.empty()) {
    result.widest.deviation = kOdd;
    result.is_at_home = true;
  } else {
    result.widest = std::ranges::max(result.far, {}, &Departure::deviation);
  }
}

// The mean squared distance.
double DistanceToNearestRows(std::span<const float> distances, std::span<const Granule> granules) {
  WeightedMean mean;
  double wanted = kNearestShare * TotalWeight(granules);
  for (int i = NextNearest(distances); i >= 0; i = NextNearest(distances, i)) {
    mean.Add(distances[i], std::min(wanted, granules[i].weight));
    wanted -= granules[i].weight;
    if (wanted <= 0) break;
  }
  return mean.value();
}

// The squared distance that is left after one ordinary step in each input, such as a flag's flip.
// `left_out` is an input, or -1.
double DistanceBeyondSteps(std::span<const double> row, const Granule& granule,
                           std::span<const Ruler> rulers, int left_out) {
  double sum = 0;
  for (int j = 0; j < Count(row); ++j) {
    const double gap = std::abs(row[j] - granule.center[j]) - rulers[j].usual_step();
    if (gap > 0 && j != left_out) sum += Square(rulers[j].Scaled(gap));
  }
  return sum;
}

Outline OutlineOf(int64_t id, const Moments& moments, std::span<const Ruler> rulers) {
  Outline outline{id, moments.weight, moments.center, {}};
  for (int j = 0; j < Count(rulers); ++j) outline.usual.push_back(moments.Usual(j, rulers[j]));
  return outline;
}

// Summed here, since the C library's logarithm differs in the last bit between machines.
double LogOf(int count) {
  double sum = 0;
  for (int k = 2; k <= count; ++k) {
    // ln(k / (k - 1)) = 2 artanh(1 / (2k - 1))
    const double x = 1.0 / (2 * k - 1);
    double power = x;
    for (int odd = 1; power > 1e-18; odd += 2, power *= x * x) sum += 2 * power / odd;
  }
  return sum;
}

}  // namespace

int64_t AdaptiveLearner::Assign(std::span<const double> row) const {
  const int nearest = space_.Nearest(space_.DistancesFrom(state_.rulers, row),
                                     [&](int i) { return state_.granules[i].cluster != 0; });
  return nearest >= 0 ? state_.granules[nearest].cluster : 0;
}

int AdaptiveLearner::Classify(std::span<const double> row) const {
  const int nearest = space_.Nearest(space_.DistancesFrom(state_.rulers, row),
                                     [&](int i) { return state_.granules[i].label != 0; });
  return nearest >= 0 ? state_.granules[nearest].label : 0;
}

Strangeness AdaptiveLearner::Inspect(std::span<const double> row, Detail detail) const {
  const std::vector<Granule>& granules = state_.granules;
  if (granules.empty()) return {};
  const std::span<float> distances = space_.DistancesFrom(state_.rulers, row);
  const auto is_clustered = [&](int i) { return granules[i].cluster != 0; };
  int home = NextNearest(distances);
  std::vector<int> strays;  // nearer than any cluster
  if (!is_clustered(home)) {
    std::vector<float> masked(distances.begin(), distances.end());
    home = space_.Nearest(masked, is_clustered);
    for (int i = 0; home >= 0 && i < Count(granules); ++i) {
      if (!is_clustered(i) && distances[i] < distances[home]) strays.push_back(i);
    }
  }
  Strangeness result;
  if (home < 0) {
    result = Compare(row, WholeStream(state_), state_.rulers);
  } else {
    result = CompareWithClusters(row, granules[home].cluster, state_);
    const auto is_near = [&](int left_out) {
      const double beyond =
          DistanceBeyondSteps(row, granules[home], state_.rulers, left_out) / kHomeReach;
      return beyond <= reach() || beyond <= 2 * granules[home].Scatter(state_.rulers);
    };
    result.is_at_home = is_near(-1);
    result.is_at_home_otherwise = !result.far.empty() && is_near(result.widest.input);
    // A small cluster has too few granules to show a shape, and all its rows are far from most.
    if (!result.is_at_home && result.far.empty()) {
      const double large = std::max(kLargeCluster, kNearestShare * TotalWeight(granules));
      result.is_at_home = state_.lineage.Find(result.cluster)->weight < large;
    }
    if (!strays.empty()) CompareWithStrays(row, strays, state_, result);
    if (!result.far.empty()) CompareWithRecentRows(row, state_, result);
  }
  if (detail == Detail::kFull || !result.is_at_home) {
    result.distance = std::sqrt(DistanceToNearestRows(distances, granules) / reach());
  }
  return result;
}

// Up to a quarter of rows start a granule that soon expires. Those are no rules, unless there is
// nothing else yet.
std::vector<BoxRule> AdaptiveLearner::Rules() const {
  constexpr double kLeastInner = 0.1;  // in radii
  const auto is_settled = [](const Granule& granule) {
    return granule.rows > 1 && (granule.cluster != 0 || granule.label != 0);
  };
  const bool has_settled = std::ranges::any_of(state_.granules, is_settled);
  // A row must be inside along every input, so more inputs need a wider outer box.
  const double outer_factor = 2 + LogOf(varying_inputs_);
  std::vector<BoxRule> rules;
  for (const Granule& granule : state_.granules) {
    if (has_settled && !is_settled(granule)) continue;
    Box box{granule.center, granule.inner, {}};
    for (int j = 0; j < Count(box.inner); ++j) {
      box.inner[j] = std::max(box.inner[j], kLeastInner * state_.radius * state_.rulers[j].spread);
      box.outer.push_back(box.inner[j] * outer_factor);
    }
    rules.push_back({OutlineOf(granule.id, granule, state_.rulers), std::move(box), granule.cluster,
                     granule.label});
  }
  return rules;
}

std::vector<Outline> AdaptiveLearner::Clusters() const {
  std::vector<Outline> outlines;
  for (const Cluster& cluster : state_.lineage.clusters) {
    // The granules are up to date, and the cluster is as it was last grouped.
    const std::vector<int> members = IndicesWhere(
        Count(state_.granules), [&](int i) { return state_.granules[i].cluster == cluster.id; });
    if (members.empty()) {
      outlines.push_back(OutlineOf(cluster.id, cluster, state_.rulers));
    } else {
      outlines.push_back(
          OutlineOf(cluster.id, RobustMoments(state_.granules, members), state_.rulers));
    }
  }
  return outlines;
}

}  // namespace granular
