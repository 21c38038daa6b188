#include "core/evolve/grouping.h"

#include <map>
#include <utility>

#include "core/cluster/peaks.h"
#include "core/evolve/granule_space.h"

namespace granular {
namespace {

constexpr int kLinks = 4;
constexpr double kLongestLink = 3.5 * 3.5;  // in squared radii
constexpr double kJoinRatio = 0.9;
// A valley must be much deeper to part a cluster than to keep two apart, or ids would churn.
// The more granules a cluster has, the deeper the valleys that chance alone leaves in it.
constexpr double kSlackWithin = 1;
constexpr double kSlackPerGranule = 0.013;
constexpr double kEnoughRows = 350;
constexpr double kSlackBetween = 0.25;
// Where rows run on evenly from one granule to the next, about this share lies on their border.
constexpr double kEvenBorder = 1.0 / 6;

// From each granule to its nearest, and to those that it has a border with. Each comes once.
std::vector<Edge> EdgesOf(std::span<const Granule> granules, const Grid<float>& pairs,
                          double reach) {
  const int count = Count(granules);
  std::vector<Edge> edges;
  edges.reserve(count * kLinks);
  Grid<char> is_linked(count, count);
  const auto link = [&](int i, int l) {
    const Edge edge{std::min(i, l), std::max(i, l)};
    if (std::exchange(is_linked[edge.first][edge.second], 1) == 0) edges.push_back(edge);
  };
  std::vector<float> distances;
  for (int i = 0; i < count; ++i) {
    distances.assign(pairs[i].begin(), pairs[i].end());
    distances[i] = kOutOfReach;
    for (int links = 0; links < kLinks; ++links) {
      const int nearest = LeastOf(distances);
      if (std::exchange(distances[nearest], kOutOfReach) > kLongestLink * reach) break;
      link(i, nearest);
    }
    for (const Border& border : granules[i].borders) {
      if (const int other = FindGranule(granules, border.other); other >= 0) link(i, other);
    }
  }
  return edges;
}

// From 0 if no rows lie between two granules, to 1 if they do not thin out there.
double Contact(const Granule& first, const Granule& second) {
  const double border = first.BorderWith(second.id) + second.BorderWith(first.id);
  return border > 0 ? border / (kEvenBorder * std::sqrt(first.weight * second.weight)) : 0;
}

// As JoinPeaks does, but with a slack that depends on the clusters that the peaks were in.
std::vector<int> JoinWithMemory(std::span<const Granule> granules,
                                std::span<const double> densities, std::vector<Saddle> saddles) {
  // Among few rows, chance leaves deep valleys too.
  const double least_slack = kSlackWithin + std::max(0.0, 1 - TotalWeight(granules) / kEnoughRows);
  std::map<int64_t, int> sizes;
  for (const Granule& granule : granules) ++sizes[granule.cluster];
  std::vector<int> peaks = Indices(Count(granules));
  const auto peak_of = [&](int granule) {
    while (peaks[granule] != granule) granule = peaks[granule] = peaks[peaks[granule]];
    return granule;
  };
  std::ranges::sort(saddles, [](const Saddle& a, const Saddle& b) {
    return a.level != b.level ? a.level > b.level : a.edge < b.edge;
  });
  for (const Saddle& saddle : saddles) {
    int high = peak_of(saddle.edge.first);
    int low = peak_of(saddle.edge.second);
    if (high == low) continue;
    if (std::pair(-densities[low], low) < std::pair(-densities[high], high)) std::swap(high, low);
    const int64_t cluster = granules[low].cluster;
    const bool were_together = cluster != 0 && cluster == granules[high].cluster;
    const double slack =
        were_together ? least_slack + kSlackPerGranule * sizes[cluster] : kSlackBetween;
    if (std::sqrt(saddle.level) >= kJoinRatio * std::sqrt(densities[low]) - slack)
      peaks[low] = high;
  }
  for (int& peak : peaks) peak = peak_of(peak);
  return peaks;
}

}  // namespace

std::vector<int> GroupGranules(std::span<const Granule> granules, const Grid<float>& pairs,
                               double reach, double bandwidth) {
  std::vector<float> weights(pairs.columns());
  std::ranges::transform(granules, weights.begin(), &Granule::weight);
  const auto between = [&](int i, int l) -> double {
    return DensityBetween(pairs[i].data(), pairs[l].data(), pairs[i][l], weights,
                          static_cast<float>(bandwidth));
  };
  std::vector<double> densities(granules.size());
  for (int i = 0; i < Count(granules); ++i) densities[i] = between(i, i);

  // Among many inputs, granules lie so far apart that the kernel finds a valley between any two.
  // The rows on their border show whether there is one.
  const std::vector<Edge> edges = EdgesOf(granules, pairs, reach);
  std::vector<Saddle> saddles;
  saddles.reserve(edges.size());
  for (const Edge& edge : edges) {
    const auto [i, l] = edge;
    const double lower_end = std::min(densities[i], densities[l]);
    const double middle = std::max(between(i, l), lower_end * Contact(granules[i], granules[l]));
    saddles.push_back({edge, std::min(lower_end, middle)});
  }
  return JoinWithMemory(granules, densities, std::move(saddles));
}

}  // namespace granular
