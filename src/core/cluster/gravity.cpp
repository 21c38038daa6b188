#include "core/cluster/gravity.h"

#include <utility>

#include "core/base/lists.h"
#include "core/base/sort.h"
#include "core/base/statistics.h"
#include "core/kernels/panel.h"

namespace granular {
namespace {

constexpr double kPublishedMass = 100;

// Sorted, so that ties do not depend on the order of the rows.
Bodies DistinctBodies(const Matrix& points) {
  std::vector<int> order = Indices(points.rows());
  SortCancellably(order, [&](int a, int b) {
    return std::ranges::lexicographical_compare(points[a], points[b]);
  });
  std::vector<int> distinct;
  std::vector<double> masses;
  for (const int row : order) {
    if (distinct.empty() || !std::ranges::equal(points[row], points[distinct.back()])) {
      distinct.push_back(row);
      masses.push_back(0);
    }
    masses.back() += kPublishedMass;
  }
  return {points.Rows(distinct), masses};
}

void RemoveMassless(Bodies& bodies) {
  const auto has_mass = [&](int i) { return bodies.masses[i] > 0; };
  bodies.positions = bodies.positions.Rows(IndicesWhere(bodies.count(), has_mass));
  std::erase(bodies.masses, 0);
}

}  // namespace

Forces MeasureForces(const Bodies& bodies, double softening) {
  const Panel positions(bodies.positions);
  Panel masses(bodies.count(), 1);
  std::ranges::copy(bodies.masses, masses.data());
  Panel distances(bodies.count(), 1);
  Forces forces;
  for (int i = 0; i < bodies.count(); ++i) {
    PollCancel();
    SquaredDistances(positions, bodies.positions[i].data(), distances);
    distances(i) = kInfinity;
    const Attraction attraction = Attract(distances, masses, softening);
    forces.densities.push_back(bodies.masses[i] * attraction.pull);
    forces.nearest.push_back(attraction.nearest);
  }
  return forces;
}

std::vector<Merge> Sweep(Bodies& bodies, const Forces& forces, double radius) {
  // A body that has taken part is moved out of reach.
  Panel free(bodies.positions);
  Panel distances(bodies.count(), 1);
  std::vector<Merge> merges;
  for (const int i : OrderBy(bodies.count(), [&](int body) { return -forces.densities[body]; })) {
    if (free(i) == kInfinity) continue;
    free(i) = kInfinity;
    if (forces.nearest[i] >= Square(radius)) continue;
    PollCancel();
    const std::span<double> position = bodies.positions[i];
    SquaredDistances(free, position.data(), distances);
    const int j = ArgMin(distances.values());
    if (distances(j) >= Square(radius)) continue;
    free(j) = kInfinity;
    const double share = bodies.masses[j] / (bodies.masses[i] + bodies.masses[j]);
    for (size_t k = 0; k < position.size(); ++k) {
      position[k] += share * (bodies.positions[j][k] - position[k]);
    }
    bodies.masses[i] += std::exchange(bodies.masses[j], 0);
    merges.push_back({i, j});
  }
  RemoveMassless(bodies);
  return merges;
}

std::vector<int> AssignByPull(const Matrix& points, const Bodies& bodies) {
  const Panel positions(bodies.positions);
  Panel distances(bodies.count(), 1);
  std::vector<int> owners;
  for (int i = 0; i < points.rows(); ++i) {
    PollCancel();
    SquaredDistances(positions, points[i].data(), distances);
    for (int body = 0; body < bodies.count(); ++body) distances(body) /= bodies.masses[body];
    owners.push_back(ArgMin(distances.values()));
  }
  return owners;
}

Bodies PublishedGravity(const Matrix& points, double radius, double delta) {
  Bodies bodies = DistinctBodies(points);
  while (bodies.count() > 1 && !Sweep(bodies, MeasureForces(bodies, 0), radius).empty()) {
    radius *= delta;
  }
  return bodies;
}

}  // namespace granular
