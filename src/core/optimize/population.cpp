#include "core/optimize/population.h"

#include <cmath>

#include "core/base/cancel.h"

namespace granular {
namespace {

constexpr double kInertia = 0.7298;
constexpr double kAttraction = 1.49618;
constexpr double kTopSpeed = 0.2;  // in widths of the box

constexpr double kLevyScale = 0.6965745;  // Mantegna's, for the exponent 1.5
constexpr double kKeptShare = 0.25;       // of an abandoned nest's variables

// The best point that each member has met.
class Bests {
 public:
  Bests(const Cost& cost, std::span<const Range> box, Matrix start)
      : cost_(cost), box_(box), points_(start), costs_(start.rows(), kInfinity) {
    Offer(start);
  }

  // Moves a trial for each member into the box, and keeps those that are strictly better.
  void Offer(Matrix& trials) {
    for (int i = 0; i < trials.rows(); ++i) {
      PollCancel();
      for (int j = 0; j < trials.columns(); ++j) trials[i][j] = box_[j].Clamp(trials[i][j]);
      const double cost = cost_(trials[i]);
      if (!(cost < costs_[i])) continue;
      costs_[i] = cost;
      std::ranges::copy(trials[i], points_[i].begin());
    }
  }

  const Matrix& points() const { return points_; }

  std::vector<double> Best() const {
    const std::span<const double> best = points_[ArgMin(costs_)];
    return {best.begin(), best.end()};
  }

 private:
  const Cost& cost_;
  std::span<const Range> box_;
  Matrix points_;
  std::vector<double> costs_;
};

std::vector<int> Permutation(int count, Random& random) {
  std::vector<int> order(count);
  for (int i = 0; i < count; ++i) {
    order[i] = i;
    std::swap(order[i], order[random.Index(i + 1)]);
  }
  return order;
}

double LevyStep(Random& random) {
  const double divisor = std::cbrt(Square(std::max(std::abs(random.Normal()), 1e-12)));
  return kLevyScale * random.Normal() / divisor;
}

}  // namespace

std::vector<double> ParticleSwarm(const Cost& cost, const Matrix& start, std::span<const Range> box,
                                  int iterations, Random& random) {
  Bests bests(cost, box, start);
  Matrix positions = bests.points();
  Matrix velocities(start.rows(), start.columns());
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const std::vector<double> leader = bests.Best();
    for (int i = 0; i < start.rows(); ++i) {
      for (int j = 0; j < start.columns(); ++j) {
        double& x = positions[i][j];
        double& velocity = velocities[i][j];
        const double to_own = random.Uniform() * (bests.points()[i][j] - x);
        const double to_leader = random.Uniform() * (leader[j] - x);
        const double limit = kTopSpeed * 2 * box[j].HalfWidth();
        velocity = kInertia * velocity + kAttraction * (to_own + to_leader);
        velocity = std::clamp(velocity, -limit, limit);
        x += velocity;
      }
    }
    bests.Offer(positions);
  }
  return bests.Best();
}

std::vector<double> CuckooSearch(const Cost& cost, const Matrix& start, std::span<const Range> box,
                                 int generations, double step, Random& random) {
  Bests bests(cost, box, start);
  const Matrix& nests = bests.points();
  for (int generation = 0; generation < generations; ++generation) {
    const std::vector<double> leader = bests.Best();
    Matrix trials = nests;
    for (int i = 0; i < nests.rows(); ++i) {
      PollCancel();
      for (int j = 0; j < nests.columns(); ++j) {
        const double flight = step * LevyStep(random) * (nests[i][j] - leader[j]);
        trials[i][j] += flight * random.Normal();
      }
    }
    bests.Offer(trials);

    trials = nests;
    const std::vector<int> from = Permutation(nests.rows(), random);
    const std::vector<int> to = Permutation(nests.rows(), random);
    for (int i = 0; i < nests.rows(); ++i) {
      const double stride = random.Uniform();
      for (int j = 0; j < nests.columns(); ++j) {
        if (random.Uniform() < kKeptShare) continue;
        trials[i][j] += stride * (nests[to[i]][j] - nests[from[i]][j]);
      }
    }
    bests.Offer(trials);
  }
  return bests.Best();
}

}  // namespace granular
