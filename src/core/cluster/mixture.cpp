#include "core/cluster/mixture.h"

#include "core/base/cancel.h"
#include "core/base/statistics.h"
#include "core/fuzzy/memberships.h"

namespace granular {
namespace {

constexpr int kKMeansSteps = 5;
constexpr int kRounds = 10;
// A variance is shrunk towards that of all granules as if by this many rows, and gets this share
// of the mean over all features.
constexpr double kPriorRows = 5;
constexpr double kCommonVarianceShare = 0.01;
constexpr double kLeastShare = 1e-7;

class Moments {
 public:
  Moments(int granules, int features)
      : masses_(granules, 1e-9), sums_(granules, features), squares_(granules, features) {}

  void Add(int granule, std::span<const double> z, double weight) {
    masses_[granule] += weight;
    double* sums = sums_[granule].data();
    double* squares = squares_[granule].data();
    for (size_t j = 0; j < z.size(); ++j) {
      sums[j] += weight * z[j];
      squares[j] += weight * z[j] * z[j];
    }
  }

  std::vector<Rule> Granules(double mass, std::span<const double> floors) const {
    const int d = sums_.columns();
    std::vector<double> pooled(d);
    for (int r = 0; r < Count(masses_); ++r) {
      for (int j = 0; j < d; ++j) pooled[j] += Scatter(r, j) / mass;
    }
    const double common =
        kCommonVarianceShare * std::accumulate(pooled.begin(), pooled.end(), 0.0) / d + 1e-12;
    std::vector<Rule> granules(masses_.size());
    for (int r = 0; r < Count(masses_); ++r) {
      granules[r].log_weight = std::log(masses_[r] / mass);
      for (int j = 0; j < d; ++j) {
        const double own = (Scatter(r, j) + kPriorRows * pooled[j]) / (masses_[r] + kPriorRows);
        const double sigma = std::sqrt(own + common + floors[j]);
        granules[r].terms.push_back({j, sums_[r][j] / masses_[r], sigma});
        granules[r].log_weight -= std::log(sigma);
      }
    }
    return granules;
  }

 private:
  double Scatter(int r, int j) const {
    return std::max(squares_[r][j] - Square(sums_[r][j]) / masses_[r], 0.0);
  }

  std::vector<double> masses_;
  Matrix sums_;
  Matrix squares_;
};

Moments Expect(const WeightedRows& rows, std::span<const Rule> granules) {
  Moments moments(Count(granules), rows.features());
  Inference inference(granules, rows.features());
  for (int i = 0; i < rows.count(); ++i) {
    PollCancel();
    const std::span<const double> shares = inference.Fire(rows.z[i]);
    for (int r = 0; r < Count(shares); ++r) {
      if (shares[r] > kLeastShare) moments.Add(r, rows.z[i], rows.weights[i] * shares[r]);
    }
  }
  return moments;
}

// Drops the granules that own no row.
Mixture Judge(const WeightedRows& rows, std::vector<Rule> granules) {
  Mixture mixture;
  Inference inference(granules, rows.features());
  std::vector<bool> owns(granules.size());
  for (int i = 0; i < rows.count(); ++i) {
    PollCancel();
    const std::span<const double> shares = inference.Fire(rows.z[i]);
    const int owner = mixture.owners.emplace_back(ArgMax(shares));
    owns[owner] = true;
    mixture.score +=
        rows.weights[i] * (LogFiring(granules[owner], rows.z[i]) - std::log(shares[owner]));
  }
  for (size_t r = 0; r < granules.size(); ++r) {
    if (owns[r]) mixture.granules.push_back(std::move(granules[r]));
  }
  if (mixture.granules.size() < granules.size()) return Judge(rows, std::move(mixture.granules));
  mixture.score -= Count(granules) * (rows.features() + 0.5) * std::log(rows.mass());
  return mixture;
}

}  // namespace

Mixture FitMixture(const WeightedRows& rows, const Matrix& centers,
                   std::span<const double> floors) {
  const Partition parts = KMeans(rows, centers, kKMeansSteps);
  Moments moments(parts.count(), rows.features());
  for (int i = 0; i < rows.count(); ++i) moments.Add(parts.owners[i], rows.z[i], rows.weights[i]);
  std::vector<Rule> granules = moments.Granules(rows.mass(), floors);
  for (int round = 1; round < kRounds && parts.count() > 1; ++round) {
    granules = Expect(rows, granules).Granules(rows.mass(), floors);
  }
  return Judge(rows, std::move(granules));
}

double LogDensity(std::span<const Rule> granules, std::span<const double> z) {
  std::vector<double> logs;
  for (const Rule& granule : granules) logs.push_back(LogFiring(granule, z));
  const double top = std::ranges::max(logs);
  Softmax(logs);
  return top - std::log(std::ranges::max(logs));
}

Matrix CentersOf(std::span<const Rule> granules) {
  Matrix centers(Count(granules), Count(granules.front().terms));
  for (int r = 0; r < centers.rows(); ++r) {
    std::ranges::transform(granules[r].terms, centers[r].begin(), &Term::center);
  }
  return centers;
}

}  // namespace granular
