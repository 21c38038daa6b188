#include "core/evolve/adaptive.h"

#include <utility>

#include "core/base/limits.h"

namespace granular {
namespace {

static_assert(kMaxGranules <= kMostRankedPoints);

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
  NoteRecent(row);
  FollowScales(row);
  auto [distances, winner, second] = space_.Around(state_.rulers, row);
  if (winner >= 0 && !state_.granules[winner].Admits(label)) {
    winner = space_.Nearest(distances, [&](int i) { return state_.granules[i].Admits(label); });
    second = -1;
  }
  const float distance = winner >= 0 ? distances[winner] : kOutOfReach;
  const bool is_hit = distance <= reach();
  if (is_hit && second >= 0) NoteBorder(winner, second, distances[second] - distance);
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

void AdaptiveLearner::NoteRecent(std::span<const double> row) {
  constexpr int kRows = AdaptiveState::kRecentRows;
  std::vector<double>& recent = state_.recent;
  while (recent.size() < kRows * row.size())
    recent.push_back(state_.rulers[recent.size() % row.size()].mean);
  std::ranges::copy(row, &recent[state_.rows % kRows * row.size()]);
}

// Between upkeeps the scales stay fixed, so that the granules need not be measured again.
void AdaptiveLearner::FollowScales(std::span<const double> row) {
  if (state_.rows == 1) {
    for (size_t j = 0; j < row.size(); ++j) state_.rulers[j].Start(row[j]);
  }
  const double least_rate = 0.5 / half_life_;
  const auto slowing_changes = static_cast<int64_t>(Ruler::kFirstRates / least_rate);
  Ruler* rulers = state_.rulers.data();
  for (size_t j = 0; j < row.size(); ++j) rulers[j].Follow(row[j], least_rate, slowing_changes);
  const bool is_stale =
      state_.rows <= kPeriod ||
      (fixed_inputs_ > 0 && std::ranges::any_of(state_.rulers, [](const Ruler& ruler) {
         return ruler.gain == 0 && ruler.spread > 0;
       }));
  if (is_stale) FixScales();
}

void AdaptiveLearner::FixScales() {
  for (Ruler& ruler : state_.rulers) ruler.Fix();
  PlaceGranules();
}

void AdaptiveLearner::PlaceGranules() {
  const auto varying =
      std::ranges::count_if(state_.rulers, [](const Ruler& ruler) { return ruler.gain > 0; });
  fixed_inputs_ = Count(state_.rulers) - static_cast<int>(varying);
  varying_inputs_ = std::max(1, static_cast<int>(varying));
  space_.PlaceAll(state_.rulers, state_.granules);
}

// The border is the middle quarter of the way between the two nearest centres.
void AdaptiveLearner::NoteBorder(int winner, int second, float lead) {
  constexpr double kLeastWeight = 3;
  Granule& granule = state_.granules[winner];
  const Granule& other = state_.granules[second];
  if (std::min(granule.weight, other.weight) < kLeastWeight) return;
  if (lead <= space_.Distance(winner, second) / 4) granule.CountBorderRow(other.id);
}

// The radius suits the commonest state of a stream. The rows of a wider or rarer one would never
// meet, so a granule outside the large clusters takes a row that is twice as far from all others.
bool AdaptiveLearner::GathersSparseRows(int winner, std::span<float> distances) const {
  const Granule& granule = state_.granules[winner];
  const double distance = distances[winner];
  if (state_.lineage.IsLarge(granule.cluster)) {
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
  if (state_.rows <= kSettledRows || state_.rows % kPeriod < kPeriod / 4) NoteStep(granule, row);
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
  if (spares_.empty()) spares_.emplace_back();
  Granule& granule = granules.emplace_back(std::move(spares_.back()));
  spares_.pop_back();
  granule.weight = granule.surplus = 1;
  granule.center.assign(row.begin(), row.end());
  granule.variance.assign(row.size(), 0);
  granule.inner.resize(row.size());
  for (size_t j = 0; j < row.size(); ++j)
    granule.inner[j] = state_.radius * state_.rulers[j].spread / 2;
  granule.borders.clear();
  granule.id = ++state_.ids_used;
  granule.rows = 1;
  granule.last_row = state_.rows;
  granule.label = label;
  granule.cluster = cluster;
  space_.Place(state_.rulers, Count(granules) - 1, granule);
}

}  // namespace granular
