#include <bit>
#include <numbers>
#include <utility>

#include "core/evolve/adaptive.h"
#include "core/evolve/grouping.h"

namespace granular {
namespace {

constexpr int64_t kFirstUpkeep = 8;
// A rare state that is there from the start is more likely to be healthy than one that comes later.
constexpr int64_t kRowsOfGrace = 256;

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

template <class Condition>
void AdaptiveLearner::Retire(const Condition& condition) {
  std::vector<Granule>& granules = state_.granules;
  size_t kept = 0;
  for (Granule& granule : granules) {
    if (condition(granule)) {
      if (spares_.size() < kPeriod / 2) spares_.push_back(std::move(granule));
    } else if (Granule& place = granules[kept++]; &place != &granule) {
      place = std::move(granule);
    }
  }
  granules.resize(kept);
}

// It comes sooner at the start: after 8, 16 and 32 rows.
void AdaptiveLearner::MaintainIfDue(std::vector<Event>& events) {
  const int64_t rows = state_.rows;
  const bool is_early = rows >= kFirstUpkeep && std::has_single_bit(static_cast<uint64_t>(rows));
  if (rows % kPeriod != 0 && !is_early) return;
  Fade(std::clamp(rows / 2, kFirstUpkeep, kPeriod));
  if (rows > kRowsOfGrace) DrainSurplus();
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
  constexpr double kLightGranule = 16;
  Graining grain{reach(), 0, std::vector<double>(state_.granules.size())};
  WeightedMean usual_scatter;
  for (int i = 0; i < Count(state_.granules); ++i) {
    const Granule& granule = state_.granules[i];
    if (granule.rows == 1) continue;
    const double scatter = granule.Scatter(state_.rulers);
    usual_scatter.Add(std::min(scatter, 3 * reach()), granule.weight);
    // The rows that such a granule has gathered in a tail would look like a peak of their own. One
    // that is wider than the whole stream holds wild values.
    if (granule.weight < kLightGranule && scatter > reach() && scatter < varying_inputs_) {
      grain.extents[i] = 3 * Extent(scatter);
    }
  }
  grain.bandwidth = Bandwidth(usual_scatter.value());
  const std::vector<int> peaks = GroupGranules(state_.granules, space_, grain);
  state_.lineage.Update(state_.granules, peaks, state_.rulers, events);
}

void AdaptiveLearner::Fade(int64_t rows) {
  // A lone row adds nothing to a large cluster. Elsewhere it waits longer for company.
  constexpr int64_t kShortWait = 32;
  constexpr int64_t kLongWait = 128;
  const double factor = Halved(static_cast<double>(rows) / half_life_);
  for (Granule& granule : state_.granules) granule.Fade(factor);
  Retire([&](const Granule& granule) {
    if (granule.weight > 1) return false;
    const bool is_in_large = state_.lineage.IsLarge(granule.cluster);
    return state_.rows - granule.last_row >= (is_in_large ? kShortWait : kLongWait);
  });
}

// Each cluster has one drain, and so has each tight granule outside them. The sparse ones share the
// last, since they may be the pieces of one wide state.
void AdaptiveLearner::DrainSurplus() {
  const std::vector<Cluster>& clusters = state_.lineage.clusters;
  std::vector<double> totals(clusters.size() + state_.granules.size() + 1);
  std::vector<size_t> drains(state_.granules.size());
  for (size_t i = 0; i < drains.size(); ++i) {
    const Granule& granule = state_.granules[i];
    if (const Cluster* cluster = state_.lineage.Find(granule.cluster)) {
      drains[i] = cluster - clusters.data();
    } else {
      const bool is_sparse = granule.rows == 1 || granule.Scatter(state_.rulers) > reach() / 2;
      drains[i] = clusters.size() + (is_sparse ? drains.size() : i);
    }
    totals[drains[i]] += granule.surplus;
  }
  // One row drains in each period, which is 1.6% of them.
  for (size_t i = 0; i < drains.size(); ++i) {
    double& surplus = state_.granules[i].surplus;
    surplus -= surplus / std::max(totals[drains[i]], 1.0);
    surplus = std::min(surplus, Granule::kMostSurplus);
  }
}

// The heaviest first, each granule absorbs the lighter ones within three quarters of a radius.
void AdaptiveLearner::MergeNeighbours() {
  std::vector<Granule>& granules = state_.granules;
  const int count = Count(granules);
  const Grid<float> pairs = space_.PairDistances();
  const std::vector<Neighbours> neighbours = NeighboursOfEach(pairs);
  std::vector<double> limits(count, Square(0.75) * reach());
  std::vector<int> keepers;
  for (int i = 0; i < count; ++i) {
    const double scatter = granules[i].rows > 1 ? granules[i].Scatter(state_.rulers) : 0;
    if (scatter > kWideScatter * reach()) {
      const double room = RoomAround(granules[i], granules, pairs[i]);
      const bool is_rare = room < kInfinity && !state_.lineage.IsLarge(granules[i].cluster);
      limits[i] = std::max(limits[i], std::min(is_rare ? Extent(scatter) : 1.2 * scatter, room));
    }
    if (const int l = neighbours[i][0]; l >= 0 && pairs[i][l] < limits[i]) keepers.push_back(i);
  }
  std::ranges::sort(keepers, {}, [&](int i) { return std::pair(-granules[i].weight, i); });
  for (const int i : keepers) {
    Granule& keeper = granules[i];
    if (keeper.rows == 0) continue;
    const double weight = keeper.weight;
    for (int l = NextNearest(pairs[i]); l >= 0 && pairs[i][l] < limits[i];
         l = NextNearest(pairs[i], l)) {
      Granule& other = granules[l];
      if (l == i || other.rows == 0 || other.weight > weight || !keeper.Admits(other.label))
        continue;
      keeper.Merge(other);
      other.rows = 0;
    }
  }
  Retire([](const Granule& granule) { return granule.rows == 0; });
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
  const int64_t periods =
      std::clamp(static_cast<int64_t>(half_life_ / kPeriod), int64_t{1}, int64_t{4});
  if (state_.rows <= kSettledRows || state_.rows % (periods * kPeriod) == 0) return true;
  double strays = 0;
  for (const Granule& granule : state_.granules) {
    if (granule.cluster == 0 && granule.last_row > state_.rows - kPeriod) strays += granule.weight;
  }
  return strays >= BirthWeight(state_.granules);
}

// The squared distance within which nearly all rows of this scatter lie. The more directions they
// spread in, the more alike their distances are.
double AdaptiveLearner::Extent(double scatter) const {
  return scatter * Square(1 + 1.5 * std::sqrt(state_.alignment));
}

// A kernel as wide as a granule, and wider where granules lie further apart for their size: among
// more than two inputs, and along correlated ones. Narrower, it finds clusters in uniform noise.
// Granules that formed while the radius was larger show that in their scatter.
double AdaptiveLearner::Bandwidth(double usual_scatter) const {
  const double inputs = varying_inputs_;
  const double squared_radius = std::max(reach(), usual_scatter * (inputs + 2) / inputs) / inputs;
  const double plain = std::clamp(1 + inputs / 2, 2.0, 3.0);
  return squared_radius * std::max(plain, 1.6 * inputs * state_.alignment);
}

}  // namespace granular
