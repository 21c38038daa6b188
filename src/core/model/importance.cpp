#include "core/model/importance.h"

#include "core/model/attribution.h"

namespace granular {

std::vector<InputShare> Importance(const Model& model) {
  if (model.evolver || (model.background.empty() && !model.novelty)) return {};
  constexpr double kMostCostOfAWalk = 5e8;  // or it would take seconds
  if (StrideCost(model) * Count(model.features) > kMostCostOfAWalk) return {};
  Attribution attribution(model, Attribution::Orders::kFew);
  std::vector<InputShare> shares;
  for (const Player& player : attribution.players()) {
    shares.push_back({player.input, player.element, 0});
  }
  const Matrix& rows = attribution.background();
  // Small enough that the total stays finite.
  const double part = 0.5 / rows.rows() / (Count(shares) + 1);
  double total = 0;
  for (int i = 0; i < rows.rows(); ++i) {
    const Point point{rows[i], rows[i]};
    const Effects& effects = attribution.Of(point, attribution.Likeliest(point));
    for (int p = 0; p < Count(shares); ++p) {
      shares[p].share += part * std::abs(effects.by_player[p]);
      total += part * std::abs(effects.by_player[p]);
    }
  }
  for (InputShare& each : shares) each.share = total > 0 ? each.share / total : 0;
  std::ranges::stable_sort(shares, std::greater(), &InputShare::share);
  return shares;
}

}  // namespace granular
