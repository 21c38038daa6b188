#include <utility>

#include "core/evolve/adaptive.h"

namespace granular {
namespace {

// A row's distance is to the nearest rows that make up this share of all. Anomalies that pile up
// in one place stay strange for as long as they are fewer.
constexpr double kNearestShare = 0.15;
// In squared radii.
constexpr double kHomeReach = 3;
// In standard deviations.
constexpr double kOdd = 4;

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
    if (deviation <= result.deviation) continue;
    result.deviation = deviation;
    result.input = j;
  }
  result.cluster = cluster.id;
  result.usual = cluster.Usual(result.input, rulers[result.input]);
  return result;
}

// A row that is odd for the nearest cluster may be ordinary for a wider one further off.
Strangeness CompareWithClusters(std::span<const double> row, int64_t nearest,
                                const AdaptiveState& state) {
  const Strangeness at_nearest = Compare(row, *state.lineage.Find(nearest), state.rulers);
  if (at_nearest.deviation <= kOdd) return at_nearest;
  for (const Cluster& cluster : state.lineage.clusters) {
    const Strangeness elsewhere = Compare(row, cluster, state.rulers);
    if (elsewhere.deviation <= kOdd) return elsewhere;
  }
  return at_nearest;
}

// Strays may be enough for a cluster, and not be grouped yet or lie too thinly for that.
void CompareWithStrays(std::span<const double> row, std::span<const int> strays,
                       const AdaptiveState& state, Strangeness& result) {
  double weight = 0;
  for (const int i : strays) weight += state.granules[i].weight;
  if (weight < 0.75 * BirthWeight(state.granules)) return;
  const Cluster crowd{RobustMoments(state.granules, strays), 0, {}};
  const double deviation = Compare(row, crowd, state.rulers).deviation;
  result.deviation = std::min(result.deviation, deviation);
  result.is_at_home |= deviation <= kOdd;
}

// The mean squared distance. It uses up `distances`.
double DistanceToNearestRows(std::span<float> distances, std::span<const Granule> granules) {
  WeightedMean mean;
  for (double wanted = kNearestShare * TotalWeight(granules); wanted > 0;) {
    const int i = LeastOf(distances);
    mean.Add(std::exchange(distances[i], kOutOfReach), std::min(wanted, granules[i].weight));
    wanted -= granules[i].weight;
  }
  return mean.value();
}

// The squared distance that is left after one ordinary step in each input, such as a flag's flip.
double DistanceBeyondSteps(std::span<const double> row, const Granule& granule,
                           std::span<const Ruler> rulers) {
  double sum = 0;
  for (int j = 0; j < Count(row); ++j) {
    const double gap = std::abs(row[j] - granule.center[j]) - rulers[j].usual_step();
    if (gap > 0) sum += Square(rulers[j].Scaled(gap));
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
  int home = LeastOf(distances);
  std::vector<int> strays;  // nearer than any cluster
  if (!is_clustered(home)) {
    std::vector<float> masked(distances.begin(), distances.end());
    home = space_.Nearest(masked, is_clustered);
    for (int i = 0; home >= 0 && i < Count(granules); ++i) {
      if (distances[i] < distances[home]) strays.push_back(i);
    }
  }
  Strangeness result;
  if (home < 0) {
    result = Compare(row, WholeStream(state_), state_.rulers);
  } else {
    result = CompareWithClusters(row, granules[home].cluster, state_);
    const double beyond = DistanceBeyondSteps(row, granules[home], state_.rulers) / kHomeReach;
    result.is_at_home = beyond <= reach() || beyond <= 2 * granules[home].Scatter(state_.rulers);
    if (!strays.empty()) CompareWithStrays(row, strays, state_, result);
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
    std::vector<int> members = Indices(Count(state_.granules));
    std::erase_if(members, [&](int i) { return state_.granules[i].cluster != cluster.id; });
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
