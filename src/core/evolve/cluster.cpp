#include "core/evolve/cluster.h"

#include "core/base/grid.h"

namespace granular {
namespace {

// A few rows are wild values if they lie too far off to measure, or are strewn far wider than the
// stream, and widely even for their distance. They make nothing ordinary.
bool IsWild(const Moments& group, int input, const Ruler& ruler) {
  constexpr double kFewRows = 32;
  constexpr double kMostSpreads = 30;
  if (group.weight >= kFewRows) return false;
  const double gap = std::abs(group.center[input] - ruler.mean);
  return gap * ruler.gain >= Ruler::kFarthest ||
         group.variance[input] > Square(std::max(kMostSpreads * ruler.spread, gap / 10));
}

}  // namespace

double Cluster::Width(int input, const Ruler& ruler) const {
  constexpr double kDoubtfulRows = 4;
  constexpr double kRoundingError = 1e-13;
  return std::max({std::sqrt(variance[input]) * (1 + kDoubtfulRows / weight),
                   ruler.usual_step() / 3, kRoundingError * std::abs(center[input])});
}

double Cluster::Deviation(int input, const Ruler& ruler, double value) const {
  // There is nothing to measure the first change of a constant by, but it is worth an alert.
  constexpr double kOfAConstant = 16;
  constexpr double kFineStep = 1e-3;
  constexpr double kMost = 1e9;
  double gap = std::abs(value - center[input]);
  double width = Width(input, ruler);
  if (IsWild(*this, input, ruler)) {
    gap = std::abs(value - ruler.mean);
    width = ruler.spread;
  }
  if (gap <= width) return gap > 0 ? gap / width : 0;
  if (variance[input] == 0 && ruler.usual_step() <= kFineStep * ruler.spread) {
    return std::max(kOfAConstant, ruler.Scaled(gap));
  }
  return gap < kMost * width ? gap / width : kMost;
}

Moments RobustMoments(std::span<const Granule> granules, std::span<const int> members) {
  constexpr double kMostSigmas = 4;
  const int heaviest = std::ranges::max(members, {}, [&](int i) { return granules[i].weight; });
  Moments moments = static_cast<const Moments&>(granules[heaviest]);
  for (const int i : members) {
    if (i != heaviest && granules[i].rows > 1) moments.Absorb(granules[i]);
  }
  std::vector<Range> fences(moments.center.size());
  for (int j = 0; j < Count(fences); ++j) {
    // A cluster of nothing but lone rows has no core to fence them by.
    const double reach = kMostSigmas * std::sqrt(moments.variance[j]);
    if (granules[heaviest].rows > 1)
      fences[j] = {moments.center[j] - reach, moments.center[j] + reach};
  }
  std::vector<double> pulled(fences.size());
  for (const int i : members) {
    if (i == heaviest || granules[i].rows > 1) continue;
    for (int j = 0; j < Count(fences); ++j) pulled[j] = fences[j].Clamp(granules[i].center[j]);
    moments.Add(pulled);
  }
  return moments;
}

}  // namespace granular
