#pragma once

#include <vector>

#include "core/base/grid.h"

// Gravitational clustering (FGGCA): rows are bodies, and dense bodies absorb their neighbours.
namespace granular {

struct Bodies {
  Matrix positions;
  std::vector<double> masses;

  int count() const { return Count(masses); }
};

struct Merge {
  int absorber;
  int absorbed;
};

struct Forces {
  std::vector<double> densities;  // mass times the pull of all other bodies
  std::vector<double> nearest;    // squared distance to the nearest other body
};

Forces MeasureForces(const Bodies& bodies, double softening);

// By falling density, each body absorbs the nearest one within the radius that has not yet taken
// part. The merges index the bodies as they were; the absorbed ones are then removed.
std::vector<Merge> Sweep(Bodies& bodies, const Forces& forces, double radius);

// For each point, the body that pulls it hardest.
std::vector<int> AssignByPull(const Matrix& points, const Bodies& bodies);

// The published method: sweeps until no two bodies are within the radius, which each sweep
// multiplies by delta.
Bodies PublishedGravity(const Matrix& points, double radius, double delta);

}  // namespace granular
