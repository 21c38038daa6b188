#include "core/cluster/prototypes.h"

#include "core/base/cancel.h"
#include "core/base/limits.h"
#include "core/base/lists.h"
#include "core/base/statistics.h"
#include "core/cluster/fuzzy_c_means.h"
#include "core/cluster/subtractive.h"

namespace granular {
namespace {

constexpr int kStarts = 5;
constexpr int kTrialIterations = 20;
constexpr int kIterations = 300;
constexpr int kNarrowings = 10;
constexpr double kLoneSigma = 0.05;

// Each sigma is the standard deviation (divisor n - 1) of the center's points, or else `fallback`.
std::vector<Rule> GranulesAround(const Matrix& points, const Matrix& centers,
                                 std::span<const int> owners, double fallback) {
  std::vector<Rule> granules = RoundGranules(centers, fallback);
  for (int r = 0; r < centers.rows(); ++r) {
    const std::vector<int> members =
        IndicesWhere(points.rows(), [&](int i) { return owners[i] == r; });
    if (members.size() < 2) continue;
    for (Term& term : granules[r].terms) {
      PollCancel();
      WeightedMean mean;
      for (const int i : members) mean.Add(points[i][term.feature], 1);
      double squares = 0;
      for (const int i : members) squares += Square(points[i][term.feature] - mean.value());
      const double sigma = std::sqrt(squares / (Count(members) - 1));
      if (sigma >= 1e-9) term.sigma = sigma;
    }
  }
  return granules;
}

double FuzzyObjective(const WeightedRows& rows, const Matrix& centers, double fuzzifier) {
  const Matrix memberships = FuzzyMemberships(rows.z, centers, fuzzifier);
  double sum = 0;
  for (int i = 0; i < rows.count(); ++i) {
    PollCancel();
    for (int r = 0; r < centers.rows(); ++r) {
      sum += rows.weights[i] * std::pow(memberships[i][r], fuzzifier) *
             SquaredDistance(rows.z[i], centers[r]);
    }
  }
  return sum;
}

}  // namespace

std::vector<Rule> RoundGranules(const Matrix& centers, double sigma) {
  std::vector<Rule> granules(centers.rows());
  for (int r = 0; r < centers.rows(); ++r) {
    granules[r].cluster = r + 1;
    for (int j = 0; j < centers.columns(); ++j)
      granules[r].terms.push_back({j, centers[r][j], sigma});
  }
  return granules;
}

std::vector<Rule> GravityGranules(const Matrix& points, const Bodies& bodies, double radius) {
  std::vector<Rule> granules =
      GranulesAround(points, bodies.positions, AssignByPull(points, bodies), radius / 2);
  for (int r = 0; r < bodies.count(); ++r) granules[r].log_weight = std::log(bodies.masses[r]);
  return granules;
}

std::vector<Rule> FuzzyCMeansGranules(const WeightedRows& rows, int count, double fuzzifier,
                                      uint64_t seed) {
  Random random(seed);
  Matrix best;
  double least = kInfinity;
  for (int start = 0; start < kStarts; ++start) {
    Matrix centers = FuzzyCMeans(rows.z, SeedCenters(rows.z, count, random, rows.weights),
                                 {fuzzifier, kTrialIterations}, rows.weights);
    const double objective = FuzzyObjective(rows, centers, fuzzifier);
    if (objective >= least) continue;
    least = objective;
    best = std::move(centers);
  }
  best = FuzzyCMeans(rows.z, best, {fuzzifier, kIterations}, rows.weights);
  return GranulesAround(rows.z, best, NearestCenters(rows.z, best), kLoneSigma);
}

std::vector<Rule> SubtractiveGranules(const WeightedRows& rows, double radius,
                                      std::optional<int> count) {
  SubtractiveSettings settings{radius, count.value_or(kMaxClusters), count.has_value()};
  std::vector<int> centers = SubtractiveCenters(rows.z, settings, rows.weights);
  for (int tries = 0; tries < kNarrowings && Count(centers) < count.value_or(0); ++tries) {
    settings.radius /= 2;
    centers = SubtractiveCenters(rows.z, settings, rows.weights);
  }
  return RoundGranules(rows.z.Rows(centers), settings.radius / std::sqrt(8.0));
}

}  // namespace granular
