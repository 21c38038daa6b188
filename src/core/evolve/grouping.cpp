#include "core/evolve/grouping.h"

#include <utility>

#include "core/cluster/peaks.h"
#include "core/evolve/valley.h"

namespace granular {
namespace {

constexpr double kLongestLink = 3.5 * 3.5;  // in squared radii
// Where rows run on evenly from one granule to the next, about this share lies on their border.
constexpr double kEvenBorder = 1.0 / 6;

// The square root of a density has about the same error at any height, so the depth of a valley is
// kJoinRatio * sqrt(lower side) - sqrt(floor).
constexpr double kJoinRatio = 0.9;

// The depths that keep two clusters apart. They must be much greater to part one, or ids would
// churn.
constexpr double kDepthBetween = 0.25;
constexpr double kPooledDepthBetween = 0.2;
constexpr double kDepthWithin = 1;
constexpr double kPooledDepthWithin = 0.9;
// Among many granules, and among few rows, chance leaves deeper valleys.
constexpr double kDepthPerGranule = 0.013;
constexpr double kEnoughRows = 350;

double DepthOf(double lower_side, double floor) {
  return kJoinRatio * std::sqrt(lower_side) - std::sqrt(floor);
}

// From 0 if no rows lie between two granules, to 1 if they do not thin out there.
double Contact(const Granule& first, const Granule& second) {
  const double border = first.BorderWith(second.id) + second.BorderWith(first.id);
  return border > 0 ? border / (kEvenBorder * std::sqrt(first.weight * second.weight)) : 0;
}

class Grouping {
 public:
  Grouping(std::span<Granule> granules, const GranuleSpace& space, const Graining& grain)
      : granules_(granules),
        space_(space),
        grain_(grain),
        total_weight_(TotalWeight(granules)),
        pairs_(space.PairDistances()),
        neighbours_(NeighboursOfEach(pairs_)),
        weights_(pairs_.columns()),
        densities_(granules.size()) {
    std::ranges::transform(granules, weights_.begin(), &Granule::weight);
    for (int i = 0; i < count(); ++i) {
      densities_[i] = DensityHalfway(i, i);
      for (int& other : neighbours_[i]) {
        if (other >= 0 && !MayLink(i, other)) other = -1;
      }
    }
  }

  std::vector<int> Peaks() {
    FindHills();
    const std::vector<int> joined = JoinPeaks(
        densities_, SaddlesBetweenHills(), [&](const Meeting& meeting) { return Joins(meeting); });
    std::vector<int> peaks = hills_;
    for (int& peak : peaks) peak = joined[peak];
    return peaks;
  }

 private:
  int count() const { return Count(granules_); }

  double Density(const float* from_first, const float* from_second, float gap) const {
    return DensityBetween(from_first, from_second, gap, weights_,
                          static_cast<float>(grain_.bandwidth));
  }

  double DensityHalfway(int i, int l) const {
    return Density(pairs_[i].data(), pairs_[l].data(), pairs_[i][l]);
  }

  bool Touch(int i, int l) const {
    return pairs_[i][l] < std::max(grain_.extents[i], grain_.extents[l]);
  }

  // Without a link there is no test, so a gap that opens within a cluster must be wider.
  bool MayLink(int i, int l) const {
    const bool are_together =
        granules_[i].cluster != 0 && granules_[i].cluster == granules_[l].cluster;
    return pairs_[i][l] <= (are_together ? 2 : 1) * kLongestLink * grain_.reach || Touch(i, l);
  }

  // Among many inputs, granules lie so far apart that the kernel finds a valley between any two.
  // The rows on their border show whether there is one.
  double LevelBetween(int i, int l) const {
    const double lower_end = std::min(densities_[i], densities_[l]);
    if (Touch(i, l)) return lower_end;
    const double middle = DensityHalfway(i, l);
    if (middle >= lower_end) return lower_end;
    return std::clamp(lower_end * Contact(granules_[i], granules_[l]), middle, lower_end);
  }

  // Each granule follows the nearest denser one that no dip parts it from. That settles most of
  // them, and leaves few saddles to measure.
  void FindHills() {
    hills_ = Indices(count());
    for (int i = 0; i < count(); ++i) {
      for (const int other : neighbours_[i]) {
        if (other < 0 || densities_[other] <= densities_[i]) continue;
        if (LevelBetween(i, other) < Square(kJoinRatio) * densities_[i]) continue;
        hills_[i] = other;
        break;
      }
    }
    for (int& top : hills_) {
      while (hills_[top] != top) top = hills_[top];
    }
  }

  // The highest between each two hills, among the links from each granule to its nearest and to
  // those that it has a border with.
  std::vector<Saddle> SaddlesBetweenHills() {
    std::vector<int> numbers(count());
    int hill_count = 0;
    for (int i = 0; i < count(); ++i) numbers[i] = hills_[i] == i ? hill_count++ : 0;
    Grid<int> places(hill_count, hill_count, -1);
    std::vector<Saddle> saddles;
    const auto link = [&](int i, int l) {
      if (l < 0 || hills_[i] == hills_[l]) return;
      const Edge edge{std::min(hills_[i], hills_[l]), std::max(hills_[i], hills_[l])};
      int& place = places[numbers[edge.first]][numbers[edge.second]];
      if (place < 0) {
        place = Count(saddles);
        saddles.push_back({edge, 0});
      }
      double& level = saddles[place].level;
      if (std::min(densities_[i], densities_[l]) > level) {
        level = std::max(level, LevelBetween(i, l));
      }
    };
    const GranuleIndex index(granules_);
    for (int i = 0; i < count(); ++i) {
      for (const int other : neighbours_[i]) link(i, other);
      std::erase_if(granules_[i].borders, [&](const Border& border) {
        const int other = index.Find(border.other);
        link(i, other);
        return other < 0;
      });
    }
    return saddles;
  }

  bool Joins(const Meeting& meeting) const {
    const int64_t cluster = granules_[meeting.low].cluster;
    const int64_t other_cluster = granules_[meeting.high].cluster;
    const double depth = DepthOf(densities_[meeting.low], meeting.level);
    if (cluster != 0 && other_cluster != 0 && cluster != other_cluster) {
      return depth <= kDepthBetween && PooledDepth(meeting) <= kPooledDepthBetween;
    }
    if (depth <= 0 || cluster == 0) return depth <= kDepthWithin;
    const auto size = std::ranges::count(granules_, cluster, &Granule::cluster);
    const double youth = std::max(0.0, 1 - total_weight_ / kEnoughRows);
    return depth <= kDepthWithin + youth + kDepthPerGranule * static_cast<double>(size) &&
           PooledDepth(meeting) <= kPooledDepthWithin + 0.8 * youth;
  }

  // Of the valley between the two groups as wholes; 0 if they are too light or too curved to tell.
  double PooledDepth(const Meeting& meeting) const {
    constexpr double kLeastWeight = 16;
    std::array<std::vector<int>, 2> members;
    std::array<double, 2> weights{};
    for (int i = 0; i < count(); ++i) {
      const int peak = meeting.peaks[hills_[i]];
      if (peak != meeting.low && peak != meeting.high) continue;
      const int side = peak == meeting.low ? 0 : 1;
      members[side].push_back(i);
      weights[side] += weights_[i];
    }
    if (std::min(weights[0], weights[1]) < kLeastWeight) return 0;
    const std::vector<float> from_low = space_.DistancesFromMean(members[0], weights_);
    const std::vector<float> from_high = space_.DistancesFromMean(members[1], weights_);
    // The mean of a curved group lies where its rows are not.
    const double least_density = std::max(meeting.level, 0.4 * densities_[meeting.low]);
    for (const float* from_mean : {from_low.data(), from_high.data()}) {
      if (Density(from_mean, from_mean, 0) <= least_density) return 0;
    }
    WeightedMean gap;
    for (const int i : members[0]) gap.Add(from_high[i] - from_low[i], weights_[i]);
    const Valley valley = ValleyBetween(from_low, from_high, gap.value(),
                                        std::span(weights_).first(count()), grain_.bandwidth);
    return DepthOf(valley.lower_side, valley.floor);
  }

  std::span<Granule> granules_;
  const GranuleSpace& space_;
  const Graining& grain_;
  double total_weight_;
  Grid<float> pairs_;
  std::vector<Neighbours> neighbours_;  // those within a link's length
  std::vector<float> weights_;          // padded
  std::vector<double> densities_;
  std::vector<int> hills_;  // the top of each granule's
};

}  // namespace

std::vector<int> GroupGranules(std::span<Granule> granules, const GranuleSpace& space,
                               const Graining& grain) {
  return Grouping(granules, space, grain).Peaks();
}

}  // namespace granular
