#include "core/model/novelty.h"

#include <cmath>
#include <optional>

#include "core/base/archive.h"
#include "core/base/limits.h"

namespace granular {

void Transfer(Archive& archive, Novelty::Granule& granule) {
  archive.Field("center", granule.center);
  archive.Field("sigma", granule.sigma);
  archive.Require(
      std::ranges::all_of(granule.sigma, [](double sigma) { return sigma >= 1 / kMaxMagnitude; }),
      "sigma", "must be at least 1e-50");
}

void Transfer(Archive& archive, Novelty& novelty) {
  archive.Field("granules", novelty.granules);
  archive.Require(!novelty.granules.empty() && Count(novelty.granules) <= kMaxRules, "granules",
                  fmt::format("must have 1 to {} entries", kMaxRules));
  archive.Field("stretch", novelty.stretch);
  archive.Require(std::ranges::all_of(novelty.stretch, [](double each) { return each >= 1; }),
                  "stretch", "must be at least 1");
  for (const Novelty::Granule& granule : novelty.granules) {
    archive.Require(granule.center.size() == novelty.stretch.size() &&
                        granule.sigma.size() == novelty.stretch.size(),
                    "granules", "must have a center and a sigma for each feature");
  }
  archive.Field("usual", novelty.usual);
  archive.Field("rare", novelty.rare);
  archive.Require(novelty.usual > 0 && novelty.rare > novelty.usual, "usual",
                  "must be above 0 and below \"rare\"");
}

NoveltyScorer::NoveltyScorer(const Novelty& novelty)
    : novelty_(novelty),
      centers_(Count(novelty.granules), Count(novelty.stretch)),
      sharpness_(centers_),
      distances_(centers_.items(), 1),
      z_(novelty.stretch.size()) {
  for (int g = 0; g < centers_.items(); ++g) {
    for (int j = 0; j < centers_.dimensions(); ++j) {
      centers_(g, j) = novelty.granules[g].center[j];
      sharpness_(g, j) = 1 / novelty.granules[g].sigma[j];
    }
  }
}

double NoveltyScorer::Distance(std::span<const double> clamped, std::span<const double> unclamped) {
  std::optional<Panel> without_gaps;
  for (int j = 0; j < Count(z_); ++j) {
    z_[j] = clamped[j] + (unclamped[j] - clamped[j]) / novelty_.stretch[j];
    if (!std::isnan(z_[j])) continue;
    z_[j] = 0;
    if (!without_gaps) without_gaps = sharpness_;
    for (int g = 0; g < centers_.items(); ++g) (*without_gaps)(g, j) = 0;
  }
  QuarticDistances(centers_, without_gaps ? *without_gaps : sharpness_, z_.data(), distances_);
  return std::sqrt(std::sqrt(ClampFinite(std::ranges::min(distances_.values()))));
}

double NoveltyScorer::Score(double distance) const {
  if (distance <= novelty_.usual) return distance / novelty_.usual;
  return ClampFinite(1 + 2 * (distance - novelty_.usual) / (novelty_.rare - novelty_.usual));
}

}  // namespace granular
