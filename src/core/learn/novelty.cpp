#include "core/learn/novelty.h"

#include "core/base/cancel.h"
#include "core/cluster/partition.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

constexpr int kMostGranules = 16;
constexpr int kRowsPerGranule = 40;
constexpr int kSpreadingSteps = 4;
constexpr int kShapeRows = 1024;
constexpr int kScaleRows = 8192;
constexpr double kPriorRows = 5;
constexpr double kUsualShare = 0.9;
// The score 3 is aimed at this share of ordinary rows, safely below the promised 1 in 1,000.
constexpr double kRareShare = 0.0001;
constexpr double kLeastRarePerUsual = 1.5;

bool IsTwoValued(const Matrix& z, int feature) {
  std::vector<double> seen;
  for (int i = 0; i < z.rows() && seen.size() <= 2; ++i) {
    const double value = z[i][feature];
    if (!std::isnan(value) && std::ranges::count(seen, value) == 0) seen.push_back(value);
  }
  return seen.size() <= 2;
}

// Having a rare level is not an anomaly, so these features get a wide sigma.
bool IsFlag(const Model& model, const Matrix& z, int feature) {
  return model.features[feature].kind != FeatureKind::kNumber || IsTwoValued(z, feature);
}

// A granule's variance is shrunk towards that within all granules. Along a narrow ridge they then
// stay narrow, and a row off the ridge stands out though each of its values is ordinary.
std::vector<Novelty::Granule> GranulesOf(const Model& model, const Matrix& z,
                                         const Hierarchy& hierarchy) {
  if (z.columns() == 0) return {{}};
  const Bodies bodies = hierarchy.Cut(std::clamp(z.rows() / kRowsPerGranule, 1, kMostGranules));
  const int count = std::min(z.rows(), kShapeRows);
  const WeightedRows sample{z.Rows(Indices(count)), std::vector<double>(count, 1)};
  const Matrix& rows = sample.z;
  // The hierarchy also parted the rows by their target, which plays no role here.
  const auto [owners, centers, masses] =
      KMeans(sample, hierarchy.Granulate(bodies, z.columns()).centers, kSpreadingSteps);
  std::vector<Novelty::Granule> granules(centers.rows());
  for (int j = 0; j < z.columns(); ++j) {
    PollCancel();
    std::vector<WeightedMean> variances(granules.size());
    WeightedMean pooled;
    pooled.Add(1, kPriorRows);
    for (int i = 0; i < rows.rows(); ++i) {
      const double square = Square(rows[i][j] - centers[owners[i]][j]);
      variances[owners[i]].Add(square, 1);
      pooled.Add(square, 1);
    }
    const bool is_flag = IsFlag(model, z, j);
    for (int g = 0; g < centers.rows(); ++g) {
      variances[g].Add(pooled.value(), 2 * kPriorRows);
      granules[g].center.push_back(centers[g][j]);
      granules[g].sigma.push_back(is_flag ? 1 : std::sqrt(variances[g].value()));
    }
  }
  return granules;
}

// How much further than a normal one this feature's heavier tail reaches, by the mean excess of its
// outermost tenth.
double TailWeight(std::span<const double> values) {
  constexpr double kNormalExcess = 0.46;
  const std::span<const double> first = values.first(std::min(Count(values), kShapeRows));
  std::vector<double> some(first.begin(), first.end());
  const int tail = (Count(some) + 9) / 10;
  if (Count(some) <= tail) return 1;
  const auto excess = [&](auto order) {
    std::ranges::nth_element(some, some.begin() + tail, order);
    double sum = 0;
    for (int i = 0; i < tail; ++i) sum += std::abs(some[i] - some[tail]);
    return sum;
  };
  return std::max(excess(std::less()), excess(std::greater())) / tail / kNormalExcess;
}

// Few rows say little about the far tail, so it is also extrapolated as an exponential one.
void SetScale(Novelty& novelty, std::span<const double> sorted) {
  novelty.usual = std::max(Quantile(sorted, kUsualShare), 1.0);
  WeightedMean excess;
  for (const double distance : sorted) {
    if (distance > novelty.usual) excess.Add(distance - novelty.usual, 1);
  }
  const double doubt = 1 + 2 / std::sqrt(excess.weight() + 1);
  const double tail = doubt * excess.value() * std::log((1 - kUsualShare) / kRareShare);
  novelty.rare = std::max({novelty.usual + tail, 1.01 * Quantile(sorted, 1 - kRareShare),
                           kLeastRarePerUsual * novelty.usual});
}

Novelty NoveltyAround(std::vector<Novelty::Granule> granules, const Model& model,
                      const Table& table, const Matrix& z) {
  Novelty novelty;
  novelty.granules = std::move(granules);
  // The last rows, which in a large table took no part in the hierarchy.
  const int first = std::max(z.rows() - kScaleRows, 0);
  const Encoder encoder(model.inputs, model.features);
  Matrix unclamped(z.rows() - first, z.columns());
  for (int j = 0; j < z.columns(); ++j) {
    const std::vector<double> values = encoder.EncodeUnclamped(j, table, first);
    // The fewer the rows, the more of a heavy tail is still unseen.
    const double unseen = 0.5 + 8 / std::sqrt(z.rows());
    double stretch = std::pow(std::clamp(TailWeight(values), 1.0, 5.0), unseen);
    for (int i = 0; i < unclamped.rows(); ++i) {
      unclamped[i][j] = values[i];
      stretch = std::max(stretch, std::abs(values[i] - z[first + i][j]));
    }
    novelty.stretch.push_back(stretch);
  }
  NoveltyScorer scorer(novelty);
  std::vector<double> distances;
  for (int i = 0; i < unclamped.rows(); ++i) {
    PollCancel();
    distances.push_back(scorer.Distance(z[first + i], unclamped[i]));
  }
  SetScale(novelty, Sorted(distances));
  return novelty;
}

}  // namespace

Novelty LearnNovelty(const Model& model, const Table& table, const Matrix& z,
                     const Hierarchy& hierarchy) {
  return NoveltyAround(GranulesOf(model, z, hierarchy), model, table, z);
}

Novelty LearnClusterNovelty(const Model& model, const Table& table, const Matrix& z) {
  std::vector<Novelty::Granule> granules(model.rules.size());
  for (int j = 0; j < z.columns(); ++j) {
    PollCancel();
    const bool is_flag = IsFlag(model, z, j);
    for (size_t r = 0; r < granules.size(); ++r) {
      const Term& term = model.rules[r].terms[j];
      granules[r].center.push_back(term.center);
      granules[r].sigma.push_back(is_flag ? 1 : term.sigma);
    }
  }
  return NoveltyAround(std::move(granules), model, table, z);
}

}  // namespace granular
