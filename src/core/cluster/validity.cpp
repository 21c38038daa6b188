#include "core/cluster/validity.h"

#include "core/base/cancel.h"
#include "core/base/statistics.h"
#include "core/kernels/panel.h"

namespace granular {
namespace {

using Figures = std::map<std::string, double>;

void AddPairIndices(const WeightedRows& rows, const Partition& parts, Figures& figures) {
  const Panel points(rows.z);
  Panel squares(rows.count(), 1);
  WeightedMean silhouette;
  double widest = 0;
  double closest = kInfinity;
  for (int i = 0; i < rows.count(); ++i) {
    PollCancel();
    SquaredDistances(points, rows.z[i].data(), squares);
    const int own = parts.owners[i];
    std::vector<double> sums(parts.count());
    for (int l = 0; l < rows.count(); ++l) {
      const double distance = std::sqrt(squares(l));
      const bool together = parts.owners[l] == own;
      sums[parts.owners[l]] += rows.weights[l] * distance;
      widest = std::max(widest, together ? distance : 0);
      closest = std::min(closest, together ? kInfinity : distance);
    }
    const double within = sums[own] / (parts.masses[own] - 1);
    double between = kInfinity;
    for (int k = 0; k < parts.count(); ++k) {
      if (k != own) between = std::min(between, sums[k] / parts.masses[k]);
    }
    const double larger = std::max(within, between);
    silhouette.Add(parts.masses[own] > 1 && larger > 0 ? (between - within) / larger : 0,
                   rows.weights[i]);
  }
  figures["silhouette"] = silhouette.value();
  figures["dunn"] = closest / widest;
}

// Returns the least squared distance between two centers.
double AddCenterIndices(const Partition& parts, std::span<const WeightedMean> radii,
                        Figures& figures) {
  WeightedMean likeness;
  WeightedMean separation;
  double least = kInfinity;
  for (int k = 0; k < parts.count(); ++k) {
    PollCancel();
    double worst = 0;
    for (int l = 0; l < parts.count(); ++l) {
      if (l == k) continue;
      const double distance = std::sqrt(SquaredDistance(parts.means[k], parts.means[l]));
      if (distance > 0) worst = std::max(worst, (radii[k].value() + radii[l].value()) / distance);
      separation.Add(distance, parts.masses[k] * parts.masses[l]);
      least = std::min(least, distance);
    }
    likeness.Add(worst, 1);
  }
  figures["davies_bouldin"] = likeness.value();
  figures["separation"] = separation.value();
  return Square(least);
}

}  // namespace

Figures ValidityIndices(const WeightedRows& rows, const Matrix& memberships) {
  std::vector<int> clusters(rows.count());
  for (int i = 0; i < rows.count(); ++i) clusters[i] = ArgMax(memberships[i]);
  const Partition parts = PartitionBy(rows, clusters);
  std::vector<int> cluster_of_part(parts.count());
  for (int i = 0; i < rows.count(); ++i) cluster_of_part[parts.owners[i]] = clusters[i];

  std::vector<WeightedMean> radii(parts.count());
  WeightedMean homogeneity;
  double fuzzy_scatter = 0;
  for (int i = 0; i < rows.count(); ++i) {
    PollCancel();
    for (int k = 0; k < parts.count(); ++k) {
      const double square = SquaredDistance(rows.z[i], parts.means[k]);
      fuzzy_scatter += rows.weights[i] * Square(memberships[i][cluster_of_part[k]]) * square;
      if (k != parts.owners[i]) continue;
      radii[k].Add(std::sqrt(square), rows.weights[i]);
      homogeneity.Add(std::sqrt(square), rows.weights[i]);
    }
  }
  Figures figures = {{"homogeneity", homogeneity.value()},
                     {"silhouette", kNaN},
                     {"dunn", kNaN},
                     {"davies_bouldin", kNaN},
                     {"separation", kNaN},
                     {"xie_beni", kNaN}};
  if (parts.count() == 1) return figures;
  AddPairIndices(rows, parts, figures);
  const double least = AddCenterIndices(parts, radii, figures);
  figures["xie_beni"] = fuzzy_scatter / (rows.mass() * least);
  return figures;
}

}  // namespace granular
