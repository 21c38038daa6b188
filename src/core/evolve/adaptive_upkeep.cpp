#include <bit>
#include <numbers>
#include <utility>

#include "core/evolve/adaptive.h"
#include "core/evolve/grouping.h"

namespace granular {
namespace {

constexpr int64_t kFirstUpkeep = 8;

// 2^-x for x from 0 to 2. The C library's differs in the last bit between machines.
double Halved(double x) {
  double sum = 1;
  for (int term = 20; term > 0; --term) sum = 1 + sum * (x * std::numbers::ln2 / term);
  return 1 / sum;
}

// The squared distance to halfway to the nearest other cluster, which is as far as a wide granule
// may reach.
double RoomAround(const Granule& granule, std::span<const Granule> granules,
                  std::span<const float> distances) {
  double room = kInfinity;
  for (int l = 0; l < Count(granules); ++l) {
    if (granules[l].cluster == 0 || granules[l].cluster == granule.cluster) continue;
    room = std::min(room, distances[l] / 4.0);
  }
  return room;
}

}  // namespace

// It comes sooner at the start: after 8, 16 and 32 rows.
void AdaptiveLearner::MaintainIfDue(std::vector<Event>& events) {
  const int64_t rows = state_.rows;
  const bool is_early = rows >= kFirstUpkeep && std::has_single_bit(static_cast<uint64_t>(rows));
  if (rows % kPeriod != 0 && !is_early) return;
  Fade(std::clamp(rows / 2, kFirstUpkeep, kPeriod));
  const bool groups = GroupingIsDue();
  if (groups || rows % (2 * kPeriod) == 0) {
    FixScales();
    MergeNeighbours();
    Balance();
  }
  PlaceGranules();
  if (groups) Regroup(events);
}

void AdaptiveLearner::Regroup(std::vector<Event>& events) {
  for (Granule& granule : state_.granules) {
    std::erase_if(granule.borders, [&](const Border& border) {
      return FindGranule(state_.granules, border.other) < 0;
    });
  }
  const std::vector<int> peaks =
      GroupGranules(state_.granules, space_.PairDistances(), reach(), Bandwidth());
  state_.lineage.Update(state_.granules, peaks, state_.rulers, events);
}

void AdaptiveLearner::Fade(int64_t rows) {
  // A lone row adds nothing to a large cluster. Elsewhere it waits longer for company.
  constexpr double kLargeCluster = 32;
  constexpr int64_t kShortWait = 32;
  constexpr int64_t kLongWait = 128;
  const double factor = Halved(static_cast<double>(rows) / half_life_);
  for (Granule& granule : state_.granules) granule.Fade(factor);
  std::erase_if(state_.granules, [&](const Granule& granule) {
    if (granule.weight > 1) return false;
    const Cluster* cluster = state_.lineage.Find(granule.cluster);
    const bool is_in_large = cluster != nullptr && cluster->weight >= kLargeCluster;
    return state_.rows - granule.last_row >= (is_in_large ? kShortWait : kLongWait);
  });
}

// The heaviest first, each granule absorbs the lighter ones within three quarters of a radius.
void AdaptiveLearner::MergeNeighbours() {
  std::vector<Granule>& granules = state_.granules;
  const int count = Count(granules);
  Grid<float> pairs = space_.PairDistances();
  std::vector<char> is_done(count);
  for (const int i : OrderBy(count, [&](int each) { return -granules[each].weight; })) {
    Granule& keeper = granules[i];
    if (std::exchange(is_done[i], 1) != 0) continue;
    const std::span<float> distances = pairs[i];
    const double scatter = keeper.rows > 1 ? keeper.Scatter(state_.rulers) : 0;
    double near = Square(0.75) * reach();
    if (scatter > kWideScatter * reach()) {
      near = std::max(near, std::min(1.2 * scatter, RoomAround(keeper, granules, distances)));
    }
    distances[i] = kOutOfReach;
    for (int l = LeastOf(distances); distances[l] < near; l = LeastOf(distances)) {
      distances[l] = kOutOfReach;
      if (is_done[l] != 0 || !keeper.Admits(granules[l].label)) continue;
      keeper.Merge(granules[l]);
      granules[l].rows = 0;
      is_done[l] = 1;
    }
  }
  std::erase_if(granules, [](const Granule& granule) { return granule.rows == 0; });
}

// Draws the boxes towards their mean size, the light ones most.
void AdaptiveLearner::Balance() {
  constexpr double kRate = 0.3;
  const double total = TotalWeight(state_.granules);
  std::vector<double> mean(state_.rulers.size());
  for (const Granule& granule : state_.granules) {
    const double share = granule.weight / total;
    for (size_t j = 0; j < mean.size(); ++j) mean[j] += share * granule.inner[j];
  }
  for (Granule& granule : state_.granules) {
    const double rate = kRate / std::max(granule.weight, 1.0);
    for (size_t j = 0; j < mean.size(); ++j)
      granule.inner[j] += rate * (mean[j] - granule.inner[j]);
  }
}

// Grouping costs more than all else, so a settled stream skips some unless something new has come.
bool AdaptiveLearner::GroupingIsDue() const {
  constexpr int64_t kSettledRows = 1024;
  const int64_t periods =
      std::clamp(static_cast<int64_t>(half_life_ / kPeriod), int64_t{1}, int64_t{4});
  if (state_.rows <= kSettledRows || state_.rows % (periods * kPeriod) == 0) return true;
  double strays = 0;
  for (const Granule& granule : state_.granules) {
    if (granule.cluster == 0 && granule.last_row > state_.rows - kPeriod) strays += granule.weight;
  }
  return strays >= BirthWeight(state_.granules);
}

// A kernel as wide as a granule, and wider where granules lie further apart for their size: among
// more than two inputs, and along correlated ones. Narrower, it finds clusters in uniform noise.
double AdaptiveLearner::Bandwidth() const {
  const double plain = std::clamp(1 + varying_inputs_ / 2.0, 2.0, 3.0);
  return Square(state_.radius) * std::max(plain, 1.6 * varying_inputs_ * state_.alignment);
}

}  // namespace granular
