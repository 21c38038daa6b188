#include "core/cluster/shapes.h"

#include <map>

#include "core/base/cancel.h"
#include "core/base/limits.h"
#include "core/base/statistics.h"
#include "core/cluster/descent.h"
#include "core/cluster/fuzzy_c_means.h"
#include "core/cluster/prototypes.h"
#include "core/cluster/valleys.h"
#include "core/fuzzy/memberships.h"

namespace granular {
namespace {

constexpr std::array kCeilings = {1, 3, 8, 24, 96};  // on the granules of each candidate
constexpr double kFlagVariance = 1.0 / 64;
constexpr double kLeastChangeOfLevel = 0.6;
constexpr int kLinks = 4;
constexpr double kJoinRatio = 0.55;
// A group with less than this of the rows is a handful of strays.
constexpr double kLeastShare = 0.004;

std::vector<double> VarianceFloors(const WeightedRows& rows, const Grain& grain) {
  std::vector<double> floors(rows.features(), kFlagVariance);
  for (int k = 0; k < Count(grain.smooth); ++k) {
    WeightedMean squares;
    for (int i = 0; i < rows.count(); ++i) squares.Add(Square(grain.jitter[i][k]), rows.weights[i]);
    floors[grain.smooth[k]] = squares.value();
  }
  return floors;
}

Mixture BestMixture(const WeightedRows& rows, const Grain& grain, const Descent& descent) {
  const std::vector<double> floors = VarianceFloors(rows, grain);
  std::optional<Mixture> best;
  int last_size = 0;
  for (const int ceiling : kCeilings) {
    const Matrix& centers = descent.Best(ceiling);
    if (centers.rows() == last_size) continue;
    last_size = centers.rows();
    Mixture candidate = FitMixture(rows, centers, floors);
    if (!best || candidate.score > best->score) best = std::move(candidate);
  }
  return *best;
}

// Flags have a valley wherever they change, so the search for valleys sees the rest alone.
void KeepSmoothFeatures(const Grain& grain, WeightedRows& rows, Mixture& mixture) {
  Matrix z = grain.jitter;
  for (int i = 0; i < z.rows(); ++i) {
    for (int k = 0; k < z.columns(); ++k) z[i][k] += rows.z[i][grain.smooth[k]];
  }
  rows.z = std::move(z);
  for (Rule& granule : mixture.granules) {
    std::vector<Term> kept;
    for (const Term& term : granule.terms) {
      if (std::ranges::binary_search(grain.smooth, term.feature)) {
        kept.push_back({Count(kept), term.center, term.sigma});
      } else {
        granule.log_weight += std::log(term.sigma);
      }
    }
    granule.terms = std::move(kept);
  }
}

// Any category has a gap between its levels, so one alone does not part two granules. It takes a
// second one that agrees.
bool DifferInKind(const Rule& a, const Rule& b, const Grain& grain) {
  // For each column, the share of rows that would have to change level, up and down.
  std::map<int, std::array<double, 2>> moves;
  for (const Grain::Flag& flag : grain.flags) {
    const double change = (a.terms[flag.feature].center - b.terms[flag.feature].center) / flag.step;
    moves[flag.column][change > 0 ? 1 : 0] += std::abs(change);
  }
  std::vector<double> changes = {0, 0};
  for (const auto& [column, move] : moves) changes.push_back(std::max(move[0], move[1]));
  std::ranges::sort(changes, std::greater());
  return changes[1] >= kLeastChangeOfLevel;
}

// Squared, and infinite between granules that differ in kind.
Matrix GranuleDistances(std::span<const Rule> granules, const Grain& grain, const Matrix& centers) {
  Matrix distances(centers.rows(), centers.rows());
  for (int i = 0; i < centers.rows(); ++i) {
    for (int l = 0; l < i; ++l) {
      PollCancel();
      const bool differ = DifferInKind(granules[i], granules[l], grain);
      distances[i][l] = distances[l][i] =
          differ ? kInfinity : SquaredDistance(centers[i], centers[l]);
    }
  }
  return distances;
}

// Between near granules with no third one in the way.
std::vector<Edge> DirectEdges(const Matrix& distances) {
  const int count = distances.rows();
  std::vector<Edge> edges = NearestEdges(distances, kLinks);
  std::erase_if(edges, [&](Edge edge) {
    return std::ranges::any_of(Indices(count), [&](int third) {
      return distances[edge.first][third] + distances[edge.second][third] <
             distances[edge.first][edge.second];
    });
  });
  return edges;
}

// For each granule, a number that those of its group share.
std::vector<int> GroupGranules(WeightedRows rows, const Grain& grain, Mixture mixture) {
  const int count = Count(mixture.granules);
  if (count == 1) return {0};
  const std::vector<Rule> granules = mixture.granules;
  bool is_one_cloud = false;
  if (!grain.smooth.empty()) {
    KeepSmoothFeatures(grain, rows, mixture);
    is_one_cloud = IsOneCloud(rows, mixture.owners);
  }
  const Matrix centers = CentersOf(mixture.granules);
  std::vector<double> densities;
  for (int r = 0; r < count; ++r) {
    PollCancel();
    densities.push_back(LogDensity(mixture.granules, centers[r]));
  }
  const double top = std::ranges::max(densities);
  for (double& density : densities) density = std::exp(std::max(density - top, -600.0));

  // More edges give chance more tries at a valley.
  const double deepest = std::clamp(std::log(count) - 0.7, 0.4, 2.0);
  std::vector<Saddle> saddles;
  const Matrix distances = GranuleDistances(granules, grain, centers);
  for (const Edge edge : is_one_cloud ? NearestEdges(distances, count) : DirectEdges(distances)) {
    if (std::isinf(distances[edge.first][edge.second])) continue;
    if (!is_one_cloud && ValleyDepth(rows, mixture, edge) > deepest) continue;
    saddles.push_back({edge, std::min(densities[edge.first], densities[edge.second])});
  }
  return JoinPeaks(densities, saddles, is_one_cloud ? 0 : kJoinRatio, 0);
}

void DropStrays(const WeightedRows& rows, std::vector<Rule>& granules) {
  const std::vector<Rule> all = granules;
  Memberships memberships(all, rows.features(), std::nullopt);
  std::vector<double> masses(memberships.ids().size());
  for (int i = 0; i < rows.count(); ++i) {
    PollCancel();
    masses[ArgMax(memberships.Of(rows.z[i]))] += rows.weights[i];
  }
  const double least = kLeastShare * rows.mass();
  for (size_t k = 0; k < masses.size(); ++k) {
    if (masses[k] >= least) continue;
    std::erase_if(granules, [&](const Rule& each) { return each.cluster == memberships.ids()[k]; });
  }
}

std::vector<Rule> Segments(const WeightedRows& rows, const Matrix& centers) {
  const double variance = VarianceAround(rows, centers, NearestCenters(rows.z, centers));
  return RoundGranules(centers, std::sqrt(variance + 1e-12));
}

}  // namespace

std::vector<Rule> FindShapes(const WeightedRows& rows, const Grain& grain,
                             std::optional<int> count) {
  const Descent descent(rows);
  const bool only_flags = grain.smooth.empty() && !grain.flags.empty();
  if (only_flags && !count && grain.flags.front().column == grain.flags.back().column) {
    return Segments(rows, descent.Exactly(kMaxClusters));  // a lone category: one for each level
  }
  const Mixture mixture = BestMixture(rows, grain, descent);
  std::vector<Rule> granules = mixture.granules;
  const std::vector<int> groups =
      count == 1 ? std::vector<int>(granules.size()) : GroupGranules(rows, grain, mixture);
  for (size_t r = 0; r < granules.size(); ++r) granules[r].cluster = groups[r] + 1;
  DropStrays(rows, granules);
  const int found = Count(ClusterIds(granules));
  // Flags count only if they are related, so with nothing else there is a split to make, though
  // too few of them agree for the mixture to show it.
  if (only_flags && found == 1 && !count) count = descent.Best(3).rows();
  const int wanted = count.value_or(std::min(found, kMaxClusters));
  return found == wanted ? granules : Segments(rows, descent.Exactly(wanted));
}

}  // namespace granular
