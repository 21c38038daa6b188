#include "core/cluster/hierarchy.h"

#include <cmath>

#include "core/base/random.h"
#include "core/base/statistics.h"

namespace granular {
namespace {

constexpr double kGrowth = 1.25;
constexpr double kLeastRadius = 1e-3;
constexpr double kPriorRows = 5;

// Adds each dimension, with a random sign, to one of the few, which about keeps the distances. The
// last ones, which may hold a target, do not collide with each other.
Matrix Projected(const Matrix& points, int dimensions) {
  if (points.columns() <= dimensions) return points;
  Matrix projected(points.rows(), dimensions);
  Random random(0);
  for (int j = 0; j < points.columns(); ++j) {
    const double sign = random.Uniform() < 0.5 ? -1 : 1;
    for (int i = 0; i < points.rows(); ++i) projected[i][j % dimensions] += sign * points[i][j];
  }
  return projected;
}

}  // namespace

Hierarchy::Hierarchy(Matrix points, int most_dimensions) : points_(std::move(points)) {
  Bodies bodies{Projected(points_, most_dimensions), std::vector<double>(points_.rows(), 1)};
  std::vector<int> ids = Indices(bodies.count());
  if (bodies.count() < 2) return;
  const std::vector<double> gaps = Sorted(MeasureForces(bodies, 0).nearest);
  double radius = std::max(std::sqrt(gaps[(gaps.size() - 1) / 2]), kLeastRadius);
  while (bodies.count() > 1) {
    const Forces forces = MeasureForces(bodies, Square(radius));
    const double closest = forces.nearest[ArgMin(forces.nearest)];
    if (closest >= Square(radius)) {
      while (closest >= Square(radius)) radius *= kGrowth;
      continue;
    }
    for (const Merge& merge : Sweep(bodies, forces, radius)) {
      merges_.push_back({ids[merge.absorber], ids[merge.absorbed]});
      ids[merge.absorbed] = -1;
    }
    std::erase(ids, -1);
    radius *= kGrowth;
  }
}

// Replays the merges to the last point at which the heavy bodies are as near to `count` as they
// get.
Bodies Hierarchy::Cut(int count) const {
  const double least_mass = points_.rows() / (4.0 * count);
  std::vector<double> masses(points_.rows(), 1);
  const auto is_heavy = [&](int body) { return masses[body] >= least_mass ? 1 : 0; };
  int heavy = points_.rows() * is_heavy(0);
  int most = std::min(heavy, count);
  size_t stop = 0;
  for (size_t step = 0; step < merges_.size(); ++step) {
    const auto [absorber, absorbed] = merges_[step];
    heavy -= is_heavy(absorber) + is_heavy(absorbed);
    masses[absorber] += masses[absorbed];
    heavy += is_heavy(absorber);
    if (std::min(heavy, count) >= most) {
      most = std::min(heavy, count);
      stop = step + 1;
    }
  }

  Matrix sums = points_;
  std::ranges::fill(masses, 1);
  for (const auto [absorber, absorbed] : std::span(merges_).first(stop)) {
    for (int j = 0; j < sums.columns(); ++j) sums[absorber][j] += sums[absorbed][j];
    masses[absorber] += masses[absorbed];
    masses[absorbed] = 0;
  }
  std::vector<int> kept;
  std::vector<double> kept_masses;
  for (int body = 0; body < sums.rows(); ++body) {
    if (is_heavy(body) == 0) continue;
    for (double& sum : sums[body]) sum /= masses[body];
    kept.push_back(body);
    kept_masses.push_back(masses[body]);
  }
  return {sums.Rows(kept), kept_masses};
}

Granules Hierarchy::Granulate(const Bodies& bodies, int dimensions) const {
  Granules granules{{bodies.count(), dimensions}, {bodies.count(), dimensions, kPriorRows}};
  std::vector<double> members(bodies.count(), kPriorRows);
  const std::vector<int> owners = AssignByPull(points_, bodies);
  for (int i = 0; i < points_.rows(); ++i) {
    members[owners[i]] += 1;
    for (int j = 0; j < dimensions; ++j) {
      granules.variances[owners[i]][j] += Square(points_[i][j] - bodies.positions[owners[i]][j]);
    }
  }
  for (int body = 0; body < bodies.count(); ++body) {
    std::copy_n(bodies.positions[body].begin(), dimensions, granules.centers[body].begin());
    for (double& variance : granules.variances[body]) variance /= members[body];
  }
  return granules;
}

}  // namespace granular
