#include "core/cluster/valleys.h"

#include <array>
#include <numbers>

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/base/statistics.h"
#include "core/cluster/whitening.h"

namespace granular {
namespace {

constexpr int kStations = 8;  // steps from one center to the other
// Granules this few sigmas apart, as those that only a category parts, have no room for a valley.
constexpr double kLeastApart = 1.5;

// The chosen rows less their owners' centers, each times the root of its weight.
Matrix Residuals(const WeightedRows& rows, std::span<const int> chosen, std::span<const int> owners,
                 const Matrix& centers) {
  Matrix residuals = rows.z.Rows(chosen);
  for (int k = 0; k < residuals.rows(); ++k) {
    const double root = std::sqrt(rows.weights[chosen[k]]);
    const std::span<const double> center = centers[owners[chosen[k]]];
    for (int j = 0; j < rows.features(); ++j)
      residuals[k][j] = root * (residuals[k][j] - center[j]);
  }
  return residuals;
}

// Of the rows, under a mixture of the parts that share one covariance.
double LogLikelihood(const WeightedRows& rows, const Partition& parts, double ridge) {
  const double mass = rows.mass();
  const Whitening whitening(Residuals(rows, Indices(rows.count()), parts.owners, parts.means),
                            std::vector<double>(rows.features(), ridge * mass), mass);
  const Matrix z = whitening.Apply(rows.z);
  const Matrix means = whitening.Apply(parts.means);
  std::vector<Rule> granules(parts.count());
  for (int r = 0; r < parts.count(); ++r) {
    granules[r].log_weight = std::log(parts.masses[r] / mass);
    for (int j = 0; j < rows.features(); ++j) granules[r].terms.push_back({j, means[r][j], 1});
  }
  double sum = 0;
  for (int i = 0; i < rows.count(); ++i) {
    PollCancel();
    sum += rows.weights[i] * LogDensity(granules, z[i]);
  }
  return sum -
         mass * (whitening.log_volume() + rows.features() * std::log(2 * std::numbers::pi) / 2);
}

double BellLogLikelihood(const WeightedRows& rows, double ridge) {
  return LogLikelihood(rows, PartitionBy(rows, std::vector<int>(rows.count())), ridge);
}

WeightedRows WithFeatures(const WeightedRows& rows, std::span<const int> features) {
  return {rows.z.Columns(features), rows.weights};
}

// Of the rows, under a box in the features that are flatter than a bell, such as ages and dates,
// and under a box or a Gaussian in the others.
double BoxLogLikelihood(const WeightedRows& rows, double ridge) {
  const double overhang = (rows.count() + 1.0) / (rows.count() - 1.0);
  std::vector<int> bells;
  double flat_part = 0;
  double other_part = 0;
  for (int j = 0; j < rows.features(); ++j) {
    const WeightedRows one = WithFeatures(rows, std::array{j});
    const double box =
        -rows.mass() * std::log(2 * Extent(one.z.flat()).HalfWidth() * overhang + 1e-12);
    const bool is_flat = box >= BellLogLikelihood(one, ridge);
    (is_flat ? flat_part : other_part) += box;
    if (!is_flat) bells.push_back(j);
  }
  if (bells.empty()) return flat_part;
  return flat_part + std::max(other_part, BellLogLikelihood(WithFeatures(rows, bells), ridge));
}

struct Projection {
  double length;              // the squared distance between the centers
  std::vector<double> along;  // 0 at the first center and 1 at the second
  std::vector<double> off;    // the squared distance from the line
};

// In the metric of the two granules' own rows, shrunk towards that of their terms.
Projection Project(const WeightedRows& rows, const Mixture& mixture, Edge edge,
                   std::span<const int> members) {
  const int d = rows.features();
  const Matrix centers = CentersOf(mixture.granules);
  std::vector<double> prior(d);
  for (const int end : {edge.first, edge.second}) {
    for (int j = 0; j < d; ++j) prior[j] += d * Square(mixture.granules[end].terms[j].sigma);
  }
  const Whitening whitening(Residuals(rows, members, mixture.owners, centers), prior,
                            Count(members) + 2 * d);
  const Matrix z = whitening.Apply(rows.z);
  const Matrix ends = whitening.Apply(centers.Rows(std::array{edge.first, edge.second}));
  const double length = SquaredDistance(ends[0], ends[1]) + 1e-12;
  Projection projection{length, {}, {}};
  for (int i = 0; i < rows.count(); ++i) {
    const double from_first = SquaredDistance(z[i], ends[0]);
    const double along = (from_first - SquaredDistance(z[i], ends[1]) + length) / (2 * length);
    projection.along.push_back(along);
    projection.off.push_back(from_first - Square(along) * length);
  }
  return projection;
}

}  // namespace

bool IsOneCloud(const WeightedRows& rows, std::span<const int> owners) {
  const Partition parts = PartitionBy(rows, {owners.begin(), owners.end()});
  const Partition whole = PartitionBy(rows, std::vector<int>(rows.count()));
  const double ridge = 1e-4 * VarianceAround(rows, whole.means, whole.owners) + 1e-12;
  const double penalty = (parts.count() - 1) * (rows.features() + 1);
  return LogLikelihood(rows, parts, ridge) <=
         std::max(LogLikelihood(rows, whole, ridge) + penalty, BoxLogLikelihood(rows, ridge));
}

double ValleyDepth(const WeightedRows& rows, const Mixture& mixture, Edge edge) {
  const std::vector<int> members = IndicesWhere(rows.count(), [&](int i) {
    return mixture.owners[i] == edge.first || mixture.owners[i] == edge.second;
  });
  const Projection projection = Project(rows, mixture, edge, members);
  if (projection.length < Square(kLeastApart)) return 0;

  // All rows count that lie in a tube wide enough for 95% of the two granules' own.
  std::vector<double> offs;
  offs.reserve(members.size());
  for (const int i : members) offs.push_back(projection.off[i]);
  const double tube = Sorted(offs)[19 * (offs.size() - 1) / 20] + 1e-9;
  std::vector<double> counts(kStations + 1, 0.25);
  for (int i = 0; i < rows.count(); ++i) {
    if (projection.off[i] > tube) continue;
    for (int station = 0; station <= kStations; ++station) {
      const double steps_away = std::abs(projection.along[i] * kStations - station);
      counts[station] += rows.weights[i] * std::max(1 - steps_away / 2, 0.0);
    }
  }
  double depth = -kInfinity;
  for (int station = 2; station <= kStations - 2; ++station) {
    const double share = static_cast<double>(station) / kStations;
    const double expected = std::pow(counts.front(), 1 - share) * std::pow(counts.back(), share);
    depth = std::max(depth, std::sqrt(expected) - std::sqrt(counts[station]));
  }
  return depth;
}

}  // namespace granular
