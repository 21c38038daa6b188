#include "core/evolve/adaptive.h"

#include <utility>

namespace granular {
namespace {

constexpr double kFirstRadius = 0.5;
// In squared radii: a row that misses a granule by no more starts out in that granule's cluster.
constexpr double kNearMiss = 3;

// The radius is steered so that this share of rows starts a granule: a quarter, and less beyond 64
// granules, where more of them cost time and tell nothing new.
double WantedMisses(size_t granules) {
  return 0.25 * std::clamp((112 - static_cast<double>(granules)) / 48, 0.3, 1.0);
}

}  // namespace

AdaptiveLearner::AdaptiveLearner(const EvolveSettings& settings, int inputs)
    : half_life_(settings.half_life),
      max_granules_(settings.max_granules),
      resolution_(settings.resolution),
      space_(inputs) {
  state_.radius = std::max(kFirstRadius, resolution_);
  state_.last_step.resize(inputs);
  state_.rulers.resize(inputs);
}

void AdaptiveLearner::Restore(AdaptiveState state) {
  state_ = std::move(state);
  PlaceGranules();
}

void AdaptiveLearner::Learn(std::span<const double> row, int label, std::vector<Event>& events) {
  ++state_.rows;
  FollowScales(row);
  const std::span<float> distances = space_.DistancesFrom(state_.rulers, row);
  const int winner =
      space_.Nearest(distances, [&](int i) { return state_.granules[i].Admits(label); });
  const float distance = winner >= 0 ? distances[winner] : kOutOfReach;
  const bool is_hit = distance <= reach();
  if (is_hit) NoteBorder(winner, distances);
  if (is_hit || (winner >= 0 && GathersSparseRows(winner, distances))) {
    Join(winner, row, label);
  } else {
    Create(row, label, distance <= kNearMiss * reach() ? state_.granules[winner].cluster : 0);
  }
  const double rate = std::max(0.02, 6 / static_cast<double>(state_.rows + 29));
  state_.radius *= 1 + rate * ((is_hit ? 0 : 1) - WantedMisses(state_.granules.size()));
  state_.radius = std::clamp(state_.radius, resolution_, kLargestRadius);
  MaintainIfDue(events);
}

// Between upkeeps the scales stay fixed, so that the granules need not be measured again.
void AdaptiveLearner::FollowScales(std::span<const double> row) {
  bool is_stale = state_.rows <= kPeriod;
  const double least_rate = 0.5 / half_life_;
  for (int j = 0; j < Count(row); ++j) {
    Ruler& ruler = state_.rulers[j];
    if (state_.rows == 1) ruler.Start(row[j]);
    ruler.Follow(row[j], least_rate);
    is_stale |= ruler.gain == 0 && ruler.spread > 0;
  }
  if (is_stale) FixScales();
}

void AdaptiveLearner::FixScales() {
  for (Ruler& ruler : state_.rulers) ruler.Fix();
  PlaceGranules();
}

void AdaptiveLearner::PlaceGranules() {
  const auto varying =
      std::ranges::count_if(state_.rulers, [](const Ruler& ruler) { return ruler.gain > 0; });
  varying_inputs_ = std::max(1, static_cast<int>(varying));
  space_.PlaceAll(state_.rulers, state_.granules);
}

// The border is the middle quarter of the way between the two nearest centres.
void AdaptiveLearner::NoteBorder(int winner, std::span<float> distances) {
  constexpr double kLeastWeight = 3;
  Granule& granule = state_.granules[winner];
  if (granule.weight < kLeastWeight) return;
  const float least = std::exchange(distances[winner], kOutOfReach);
  const int second = GranuleSpace::Nearest(distances);
  if (second < 0 || state_.granules[second].weight < kLeastWeight) return;
  if (distances[second] - least <= space_.Distance(winner, second) / 4) {
    granule.CountBorderRow(state_.granules[second].id);
  }
}

// The radius suits the commonest state of a stream. The rows of a wider or rarer one would never
// meet, so a granule apart from every cluster takes a row that is twice as far from all of them.
bool AdaptiveLearner::GathersSparseRows(int winner, std::span<float> distances) const {
  const Granule& granule = state_.granules[winner];
  const double distance = distances[winner];
  if (granule.cluster != 0) {
    const double scatter = granule.Scatter(state_.rulers);
    if (scatter <= kWideScatter * reach() || distance >= 4 * scatter) return false;
  }
  const int rival = space_.Nearest(distances, [&](int i) {
    return state_.granules[i].cluster != 0 && state_.granules[i].cluster != granule.cluster;
  });
  return rival >= 0 && 4 * distance < distances[rival];
}

void AdaptiveLearner::NoteStep(const Granule& granule, std::span<const double> row) {
  double product = 0;
  double length = 0;
  double last_length = 0;
  for (int j = 0; j < Count(row); ++j) {
    const double step = state_.rulers[j].Scaled(row[j] - granule.center[j]);
    const double last_step = std::exchange(state_.last_step[j], step);
    product += step * last_step;
    length += Square(step);
    last_length += Square(last_step);
  }
  if (length * last_length == 0) return;
  const double squared_cosine = std::min(Square(product) / (length * last_length), 1.0);
  const double rate = std::max(1 / static_cast<double>(++state_.alignments), 0.005);
  state_.alignment += rate * (squared_cosine - state_.alignment);
}

void AdaptiveLearner::Join(int winner, std::span<const double> row, int label) {
  Granule& granule = state_.granules[winner];
  NoteStep(granule, row);
  granule.Take(row);
  granule.last_row = state_.rows;
  if (label != 0) granule.label = label;
  space_.Place(state_.rulers, winner, granule);
}

void AdaptiveLearner::Create(std::span<const double> row, int label, int64_t cluster) {
  std::vector<Granule>& granules = state_.granules;
  if (Count(granules) == max_granules_) {
    const auto idlest = std::ranges::min_element(granules, {}, [](const Granule& granule) {
      return std::pair(granule.rows > 1, granule.last_row);
    });
    space_.Remove(static_cast<int>(idlest - granules.begin()));
    granules.erase(idlest);
  }
  Granule& granule = granules.emplace_back();
  granule.weight = 1;
  granule.center.assign(row.begin(), row.end());
  granule.variance.resize(row.size());
  granule.inner.reserve(row.size());
  for (const Ruler& ruler : state_.rulers)
    granule.inner.push_back(state_.radius * ruler.spread / 2);
  granule.id = ++state_.ids_used;
  granule.rows = 1;
  granule.last_row = state_.rows;
  granule.label = label;
  granule.cluster = cluster;
  space_.Place(state_.rulers, Count(granules) - 1, granule);
}

}  // namespace granular
