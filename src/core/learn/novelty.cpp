#include "core/learn/novelty.h"

#include "core/base/cancel.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

constexpr int kMostGranules = 16;
constexpr int kRowsPerGranule = 40;
constexpr int kJudgedRows = 8192;
constexpr double kUsualShare = 0.9;
// The score 3 is aimed at this share of ordinary rows, safely below the promised 1 in 1,000.
constexpr double kRareShare = 0.0003;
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

std::vector<Novelty::Granule> GranulesOf(const Model& model, const Matrix& z,
                                         const Hierarchy& hierarchy) {
  const int count = std::clamp(z.rows() / kRowsPerGranule, 1, kMostGranules);
  const Granules found = hierarchy.Granulate(hierarchy.Cut(count), z.columns());
  std::vector<Novelty::Granule> granules(found.count());
  for (int j = 0; j < z.columns(); ++j) {
    const bool is_flag = IsFlag(model, z, j);
    for (int g = 0; g < found.count(); ++g) {
      granules[g].center.push_back(found.centers[g][j]);
      granules[g].sigma.push_back(is_flag ? 1 : std::sqrt(found.variances[g][j]));
    }
  }
  return granules;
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
  const int first = std::max(z.rows() - kJudgedRows, 0);
  const Encoder encoder(model.inputs, model.features);
  Matrix unclamped(z.rows() - first, z.columns());
  for (int j = 0; j < z.columns(); ++j) {
    const std::vector<double> values = encoder.EncodeUnclamped(j, table, first);
    double stretch = 1;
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
