#include "core/evolve/drift.h"

#include "core/base/grid.h"
#include "core/base/limits.h"

namespace granular {
namespace {

constexpr double kLeastAnchorWeight = 16;
constexpr int64_t kFillingAge = 6;
constexpr double kWidthsToReport = 2.5;

Anchor AnchorOf(const Cluster& cluster, std::span<const Ruler> rulers) {
  Anchor anchor{cluster.weight, cluster.center, {}};
  for (int j = 0; j < Count(rulers); ++j) anchor.width.push_back(cluster.Width(j, rulers[j]));
  return anchor;
}

// A piece of a long tail may pass for a cluster, and wanders as rows come and go.
bool IsInTailOf(const Cluster& cluster, const Cluster& other, std::span<const Ruler> rulers) {
  constexpr double kTimesHeavier = 6;
  constexpr double kLongestTail = 10;  // in widths
  if (other.id == cluster.id || other.weight < kTimesHeavier * cluster.weight) return false;
  for (int j = 0; j < Count(rulers); ++j) {
    if (other.Deviation(j, rulers[j], cluster.center[j]) > kLongestTail) return false;
  }
  return true;
}

}  // namespace

std::optional<Event> WatchDrift(Cluster& cluster, std::span<const Cluster> others,
                                std::span<const Ruler> rulers) {
  if (!cluster.anchor) {
    if (cluster.weight >= kLeastAnchorWeight) cluster.anchor = AnchorOf(cluster, rulers);
    return std::nullopt;
  }
  Anchor& anchor = *cluster.anchor;
  int input = 0;
  double widths = 0;
  for (int j = 0; j < Count(rulers); ++j) {
    const double width = cluster.Width(j, rulers[j]);
    // It has shed rows or come to rest, so the anchor is that of something else.
    if (width < anchor.width[j] / 2) {
      anchor.center[j] = cluster.center[j];
      anchor.width[j] = width;
    }
    // Drift smears a cluster, so its present width counts for less.
    const double unit = std::max(anchor.width[j], width / 2);
    const double gap = std::abs(cluster.center[j] - anchor.center[j]);
    if (unit == 0 || gap <= widths * unit) continue;
    widths = ClampFinite(gap / unit);
    input = j;
  }
  // While a cluster is still filling, each estimate of its place is better than the last. But a
  // slow doubling may be chance, and must not hide a drift that is under way.
  anchor.age = std::min(anchor.age + 1, kFillingAge);
  if (cluster.weight > 2 * anchor.weight && (anchor.age < kFillingAge || widths < 1)) {
    anchor = AnchorOf(cluster, rulers);
    return std::nullopt;
  }
  if (widths <= kWidthsToReport) return std::nullopt;
  const auto has_it_in_tail = [&](const Cluster& other) {
    return IsInTailOf(cluster, other, rulers);
  };
  if (std::ranges::any_of(others, has_it_in_tail)) return std::nullopt;
  const Event moved{.kind = EventKind::kMoved,
                    .cluster_id = cluster.id,
                    .score = widths,
                    .input = input,
                    .value = anchor.center[input],
                    .usual = {cluster.center[input], cluster.center[input]}};
  anchor = AnchorOf(cluster, rulers);
  return moved;
}

void ExcuseShift(Cluster& cluster, std::span<const double> before) {
  for (size_t j = 0; cluster.anchor && j < before.size(); ++j) {
    double& anchor = cluster.anchor->center[j];
    anchor = std::clamp(anchor + (cluster.center[j] - before[j]), -kMaxReading, kMaxReading);
  }
}

}  // namespace granular
