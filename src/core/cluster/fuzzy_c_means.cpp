#include "core/cluster/fuzzy_c_means.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/base/statistics.h"
#include "core/kernels/panel.h"

namespace granular {
namespace {

// Keeps the memberships of a point that lies on a centre finite.
constexpr double kSoftening = 1e-12;

// The usual exponents are spared std::pow, which would take most of the time.
double Power(double base, double exponent) {
  if (exponent == 1) return base;
  if (exponent == 2) return base * base;
  return exponent == 1.5 ? base * std::sqrt(base) : std::pow(base, exponent);
}

// Calls visit(point, its squared distances to the centres), which may overwrite them.
template <class Visit>
void ForEachPoint(const Matrix& points, const Matrix& centers, Visit visit) {
  const Panel positions(centers);
  Panel distances(centers.rows(), 1);
  for (int i = 0; i < points.rows(); ++i) {
    if (i % 16 == 0) PollCancel();
    SquaredDistances(positions, points[i].data(), distances);
    visit(i, distances.values());
  }
}

void DistancesToMemberships(std::span<double> values, double fuzziness) {
  const double nearest = std::ranges::min(values) + kSoftening;
  const double exponent = 1 / (fuzziness - 1);
  double total = 0;
  for (double& value : values) total += value = Power(nearest / (value + kSoftening), exponent);
  for (double& value : values) value /= total;
}

// An index with a chance in proportion to its odds, or -1 if all are zero.
int Draw(std::span<const double> odds, Random& random) {
  double rest = random.Uniform() * std::accumulate(odds.begin(), odds.end(), 0.0);
  int drawn = -1;
  for (int i = 0; i < Count(odds) && rest >= 0; ++i) {
    if (odds[i] > 0) drawn = i;
    rest -= odds[i];
  }
  return drawn;
}

}  // namespace

Matrix SeedCenters(const Matrix& points, int count, Random& random,
                   std::span<const double> weights) {
  const auto weight = [&](int i) { return weights.empty() ? 1 : weights[i]; };
  const Panel positions(points);
  Panel distances(points.rows(), 1);
  std::vector<double> odds(points.rows());
  for (int i = 0; i < points.rows(); ++i) odds[i] = weight(i);
  std::vector<int> seeds;
  while (Count(seeds) < count) {
    PollCancel();
    const int seed = Draw(odds, random);
    if (seed < 0) break;
    SquaredDistances(positions, points[seed].data(), distances);
    for (int i = 0; i < points.rows(); ++i) {
      odds[i] = std::min(seeds.empty() ? kLargest : odds[i], weight(i) * distances(i));
    }
    seeds.push_back(seed);
  }
  return points.Rows(seeds);
}

Matrix FuzzyCMeans(const Matrix& points, Matrix centers, const FuzzyCMeansSettings& settings,
                   std::span<const double> weights) {
  const int dimensions = points.columns();
  for (int iteration = 0; iteration < settings.iterations; ++iteration) {
    Matrix sums(centers.rows(), dimensions);
    std::vector<double> totals(centers.rows());
    ForEachPoint(points, centers, [&](int i, std::span<double> memberships) {
      DistancesToMemberships(memberships, settings.fuzziness);
      for (int c = 0; c < centers.rows(); ++c) {
        const double pull =
            Power(memberships[c], settings.fuzziness) * (weights.empty() ? 1 : weights[i]);
        totals[c] += pull;
        for (int j = 0; j < dimensions; ++j) sums[c][j] += pull * points[i][j];
      }
    });
    double moved = 0;
    for (int c = 0; c < centers.rows(); ++c) {
      if (!(totals[c] > 0)) continue;
      for (int j = 0; j < dimensions; ++j) {
        const double mean = sums[c][j] / totals[c];
        moved = std::max(moved, std::abs(mean - centers[c][j]));
        centers[c][j] = mean;
      }
    }
    if (moved < settings.tolerance) break;
  }
  return centers;
}

Matrix FuzzyMemberships(const Matrix& points, const Matrix& centers, double fuzziness) {
  Matrix memberships(points.rows(), centers.rows());
  ForEachPoint(points, centers, [&](int i, std::span<double> values) {
    DistancesToMemberships(values, fuzziness);
    std::ranges::copy(values, memberships[i].begin());
  });
  return memberships;
}

std::vector<int> NearestCenters(const Matrix& points, const Matrix& centers) {
  std::vector<int> nearest(points.rows());
  ForEachPoint(points, centers,
               [&](int i, std::span<double> distances) { nearest[i] = ArgMin(distances); });
  return nearest;
}

}  // namespace granular
