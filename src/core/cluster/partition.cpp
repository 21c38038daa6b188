#include "core/cluster/partition.h"

#include "core/base/statistics.h"
#include "core/cluster/fuzzy_c_means.h"

namespace granular {

double SquaredDistance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (size_t j = 0; j < a.size(); ++j) sum += Square(a[j] - b[j]);
  return sum;
}

double VarianceAround(const WeightedRows& rows, const Matrix& centers,
                      std::span<const int> owners) {
  WeightedMean variance;
  for (int i = 0; i < rows.count(); ++i) {
    variance.Add(SquaredDistance(rows.z[i], centers[owners[i]]) / rows.features(), rows.weights[i]);
  }
  return variance.value();
}

Partition PartitionBy(const WeightedRows& rows, std::vector<int> owners) {
  std::vector<int> places(std::ranges::max(owners) + 1);
  for (const int owner : owners) places[owner] = 1;
  const int count = std::reduce(places.begin(), places.end());
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
  Partition parts{std::move(owners), {count, rows.features()}, std::vector<double>(count)};
  for (int i = 0; i < rows.count(); ++i) {
    const int part = parts.owners[i] = places[parts.owners[i]];
    parts.masses[part] += rows.weights[i];
    // A running mean, so that equal rows have exactly their own value for a mean.
    const double share = rows.weights[i] / parts.masses[part];
    const std::span<double> mean = parts.means[part];
    for (int j = 0; j < rows.features(); ++j) mean[j] += share * (rows.z[i][j] - mean[j]);
  }
  return parts;
}

Partition KMeans(const WeightedRows& rows, const Matrix& centers, int steps) {
  Partition parts = PartitionBy(rows, NearestCenters(rows.z, centers));
  for (int step = 1; step < steps; ++step) {
    std::vector<int> owners = NearestCenters(rows.z, parts.means);
    if (owners == parts.owners) break;
    parts = PartitionBy(rows, std::move(owners));
  }
  return parts;
}

}  // namespace granular
