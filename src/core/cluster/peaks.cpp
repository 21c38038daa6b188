#include "core/cluster/peaks.h"

#include <cmath>
#include <set>
#include <utility>

namespace granular {

std::vector<Edge> NearestEdges(const Matrix& squared_distances, int links) {
  const int count = squared_distances.rows();
  std::set<Edge> edges;
  for (int i = 0; i < count; ++i) {
    std::vector<int> others = OrderBy(count, [&](int l) { return squared_distances[i][l]; });
    std::erase(others, i);
    others.resize(std::min(count - 1, links));
    for (const int l : others) edges.insert({std::min(i, l), std::max(i, l)});
  }
  return {edges.begin(), edges.end()};
}

std::vector<int> JoinPeaks(std::span<const double> densities, std::span<const Saddle> saddles,
                           const std::function<bool(const Meeting&)>& joins) {
  std::vector<int> peaks = Indices(Count(densities));
  const auto rank = [&](int granule) { return std::pair(-densities[granule], granule); };
  for (const int s : OrderBy(Count(saddles), [&](int each) {
         return std::pair(-saddles[each].level, saddles[each].edge);
       })) {
    int high = peaks[saddles[s].edge.first];
    int low = peaks[saddles[s].edge.second];
    if (high == low) continue;
    if (rank(low) < rank(high)) std::swap(high, low);
    if (joins({high, low, saddles[s].level, peaks})) std::ranges::replace(peaks, low, high);
  }
  return peaks;
}

std::vector<int> JoinPeaks(std::span<const double> densities, std::span<const Saddle> saddles,
                           double ratio, double slack) {
  return JoinPeaks(densities, saddles, [&](const Meeting& meeting) {
    return std::sqrt(meeting.level) >= ratio * std::sqrt(densities[meeting.low]) - slack;
  });
}

}  // namespace granular
