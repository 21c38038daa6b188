#include "core/model/background.h"

#include "core/base/random.h"

namespace granular {
namespace {

// Sets at most one of a player's 0/1 features, each as often as the granule's centre has it.
void DrawPlayer(const Model& model, const Player& player, const Novelty::Granule& granule,
                double draw, std::span<double> z) {
  double passed = 0;
  for (const int j : player.features) {
    const Feature& feature = model.features[j];
    if (feature.kind == FeatureKind::kNumber) {
      z[j] = granule.center[j] + (draw < 0.5 ? -granule.sigma[j] : granule.sigma[j]);
      continue;
    }
    const double share = feature.scaling.Undo(granule.center[j]);
    z[j] = feature.Encode(passed <= draw && draw < passed + share ? 1 : 0);
    passed += share;
  }
}

// In pairs that lie on opposite sides of a granule.
Matrix DrawnFromGranules(const Model& model) {
  const std::vector<Novelty::Granule>& granules = model.novelty->granules;
  constexpr int kPairs = kMostBackgroundRows / 2;
  Matrix z(2 * kPairs, Count(model.features));
  Random random(0);
  for (const Player& player : PlayersOf(model)) {
    for (int pair = 0; pair < kPairs; ++pair) {
      const Novelty::Granule& granule = granules[pair * granules.size() / kPairs];
      const double draw = random.Uniform();
      DrawPlayer(model, player, granule, draw, z[2 * pair]);
      DrawPlayer(model, player, granule, 1 - draw, z[2 * pair + 1]);
    }
  }
  return z;
}

// Where a rule has no term, the value is the one that stands in for a missing one.
Matrix RuleCenters(const Model& model) {
  const int rules = model.rules.empty() ? model.type2_rules() : Count(model.rules);
  Matrix z(std::clamp(rules, 1, kMostBackgroundRows), Count(model.features));
  for (int i = 0; i < z.rows(); ++i) {
    for (int j = 0; j < z.columns(); ++j) z[i][j] = model.features[j].Encode(kNaN);
    const int rule = i * rules / z.rows();
    if (!model.rules.empty()) {
      for (const Term& term : model.rules[rule].terms) z[i][term.feature] = term.center;
    } else if (rules > 0) {
      for (const Type2Term& term : model.type2->base.rules[rule].terms) {
        z[i][term.feature] = term.center.Middle();
      }
    }
  }
  return z;
}

Matrix Stored(const Model& model) {
  Matrix z(Count(model.background), Count(model.features));
  for (int i = 0; i < z.rows(); ++i) std::ranges::copy(model.background[i], z[i].begin());
  return z;
}

}  // namespace

std::vector<Player> PlayersOf(const Model& model) {
  std::vector<Player> players;
  std::vector<int> firsts;
  for (int i = 0; i < Count(model.inputs); ++i) {
    const Input& input = model.inputs[i];
    firsts.push_back(Count(players) - input.first_element());
    for (int element = input.first_element(); input.used && element <= input.length; ++element) {
      players.push_back({i, element, {}});
    }
  }
  for (int j = 0; j < Count(model.features); ++j) {
    players[firsts[model.features[j].input] + model.features[j].element].features.push_back(j);
  }
  return players;
}

Matrix BackgroundOf(const Model& model) {
  const auto make_up = model.novelty ? DrawnFromGranules : RuleCenters;
  Matrix z = model.background.empty() ? make_up(model) : Stored(model);
  for (int j = 0; j < z.columns(); ++j) {
    const Feature& feature = model.features[j];
    const Range range{feature.Encode(feature.range.low), feature.Encode(feature.range.high)};
    for (int i = 0; i < z.rows(); ++i) z[i][j] = range.Clamp(z[i][j]);
  }
  return z;
}

}  // namespace granular
