#include "core/cluster/descent.h"

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/base/statistics.h"
#include "core/cluster/fuzzy_c_means.h"
#include "core/cluster/hierarchy.h"
#include "core/kernels/panel.h"

namespace granular {
namespace {

constexpr int kMostBodies = 1024;
constexpr int kMostCenters = 96;
constexpr int kLeastRowsPerCenter = 3;
constexpr int kSegmentSteps = 10;

// The silhouette with root mean square distances, which the means and variances give in linear
// time.
double QuickSilhouette(const WeightedRows& rows, const Partition& parts) {
  std::vector<double> variances(parts.count());
  std::vector<double> sizes(parts.count());
  for (int i = 0; i < rows.count(); ++i) {
    const int own = parts.owners[i];
    variances[own] +=
        rows.weights[i] / parts.masses[own] * SquaredDistance(rows.z[i], parts.means[own]);
    sizes[own] += 1;
  }
  const Panel means(parts.means);
  Panel distances(parts.count(), 1);
  double sum = 0;
  for (int i = 0; i < rows.count(); ++i) {
    PollCancel();
    const int own = parts.owners[i];
    if (sizes[own] == 1) continue;
    SquaredDistances(means, rows.z[i].data(), distances);
    const double within =
        std::sqrt((distances(own) + variances[own]) * sizes[own] / (sizes[own] - 1));
    distances(own) = kInfinity;
    double nearest = kInfinity;
    for (int r = 0; r < parts.count(); ++r)
      nearest = std::min(nearest, distances(r) + variances[r]);
    const double between = std::sqrt(nearest);
    sum += rows.weights[i] * (between - within) / std::max({within, between, 1e-300});
  }
  return sum / rows.mass();
}

Matrix MergeCheapestPair(const Partition& parts) {
  const std::vector<double>& masses = parts.masses;
  Merge best{0, 1};
  double least = kInfinity;
  for (int p = 0; p < parts.count(); ++p) {
    PollCancel();
    for (int q = p + 1; q < parts.count(); ++q) {
      const double cost = SquaredDistance(parts.means[p], parts.means[q]) * masses[p] * masses[q] /
                          (masses[p] + masses[q]);
      if (cost >= least) continue;
      least = cost;
      best = {p, q};
    }
  }
  const auto [p, q] = best;
  std::vector<int> kept = Indices(parts.count());
  std::erase(kept, q);
  Matrix centers = parts.means.Rows(kept);
  for (int j = 0; j < centers.columns(); ++j) {
    centers[p][j] += (parts.means[q][j] - centers[p][j]) * masses[q] / (masses[p] + masses[q]);
  }
  return centers;
}

Matrix WithRow(const Matrix& matrix, std::span<const double> row) {
  Matrix longer(matrix.rows() + 1, matrix.columns());
  std::ranges::copy(row, std::ranges::copy(matrix.flat(), longer.data()).out);
  return longer;
}

}  // namespace

Descent::Descent(const WeightedRows& rows) : rows_(rows) {
  const Hierarchy hierarchy(rows.z.Rows(Indices(std::min(rows.count(), kMostBodies))));
  const Bodies bodies =
      hierarchy.Cut(std::clamp(rows.count() / kLeastRowsPerCenter, 1, kMostCenters));
  Partition parts = KMeans(rows, bodies.positions, 4);
  while (parts.count() > 1) {
    levels_.push_back({parts.means, QuickSilhouette(rows, parts) * (1 - 1.0 / parts.count())});
    parts = KMeans(rows, MergeCheapestPair(parts), 1);
  }
  levels_.push_back({parts.means, -kInfinity});
  std::ranges::reverse(levels_);
}

const Matrix& Descent::Best(int most) const {
  const Level* best = &levels_.front();
  for (const Level& level : levels_) {
    if (level.centers.rows() <= most && level.score > best->score) best = &level;
  }
  return best->centers;
}

Matrix Descent::Exactly(int count) const {
  const auto size = [](const Level& level) { return level.centers.rows(); };
  const Level& start = *std::prev(std::ranges::upper_bound(levels_, count, {}, size));
  Matrix centers = KMeans(rows_, start.centers, kSegmentSteps).means;
  while (true) {
    std::vector<int> owners = NearestCenters(rows_.z, centers);
    std::vector<double> gaps(rows_.count());
    for (int i = 0; i < rows_.count(); ++i) {
      gaps[i] = SquaredDistance(rows_.z[i], centers[owners[i]]);
    }
    centers = centers.Rows(Distinct(std::move(owners)));
    const int farthest = ArgMax(gaps);
    if (centers.rows() >= count || gaps[farthest] < 1e-18) return centers;
    centers = WithRow(centers, rows_.z[farthest]);
  }
}

}  // namespace granular
