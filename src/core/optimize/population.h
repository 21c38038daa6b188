#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/base/grid.h"
#include "core/base/random.h"
#include "core/base/statistics.h"

// Searches that need no gradient. Each starts from a row for every member, stays within a range for
// every variable, and returns the point of least cost that it met.
namespace granular {

using Cost = std::function<double(std::span<const double>)>;

// Global-best particle swarm with Clerc's constriction constants.
std::vector<double> ParticleSwarm(const Cost& cost, const Matrix& start, std::span<const Range> box,
                                  int iterations, Random& random);

// Cuckoo search (Yang and Deb). A generation tries two points for each nest; `step` scales the Levy
// flights.
std::vector<double> CuckooSearch(const Cost& cost, const Matrix& start, std::span<const Range> box,
                                 int generations, double step, Random& random);

}  // namespace granular
