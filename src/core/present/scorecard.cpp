#include "core/present/scorecard.h"

#include <fmt/core.h>

#include "core/present/wording.h"

namespace granular {
namespace {

constexpr int kMostEffects = 24;
constexpr int kMostEffectsPerLabel = 8;
constexpr int kMostLabels = 8;
// Beside the largest effect, anything smaller is rounding error.
constexpr double kLeastEffect = 1e-4;

struct Effect {
  double change;      // of the output
  double importance;  // that change for a typical difference in the input
  std::string cause;
};

// The feature of the same category that the commonest level sets, if there is one.
int ReferenceFeature(const Model& model, const Feature& feature) {
  const std::string& commonest = model.inputs[feature.input].levels.front();
  const auto found = std::ranges::find_if(model.features, [&](const Feature& other) {
    return other.input == feature.input && std::ranges::count(other.levels, commonest) > 0;
  });
  return found == model.features.end() ? -1 : static_cast<int>(found - model.features.begin());
}

Effect EffectOf(const Model& model, std::span<const double> slopes, int j, bool multiplies) {
  const Feature& feature = model.features[j];
  const Input& input = model.inputs[feature.input];
  const std::string name = model.NameOf(feature);
  const double scale = feature.scaling.scale;
  if (feature.kind == FeatureKind::kNumber) {
    const Step step = StepOf(name, input.unit, scale, multiplies);
    return {slopes[j] * (step.size / scale), std::abs(slopes[j]), step.text};
  }
  double change = slopes[j] / scale;
  std::string cause = fmt::format("if {} is missing", name);
  if (feature.kind == FeatureKind::kLevels) {
    const int reference = ReferenceFeature(model, feature);
    cause = fmt::format("if {} is {}", name, LevelsText(feature.levels, false));
    if (reference >= 0) {
      change -= slopes[reference] / model.features[reference].scaling.scale;
      cause += " rather than " + LevelsText(std::span(input.levels).first(1), false);
    }
  }
  const double share = std::clamp(feature.fill, 0.01, 0.99);
  return {change, std::abs(change) * std::sqrt(share * (1 - share)), cause};
}

// `scale` turns an output into the target's units, or into a logarithm.
std::string EffectsText(const Model& model, std::span<const double> slopes, double scale,
                        bool multiplies, int most) {
  std::vector<Effect> effects;
  double largest = 0;
  for (int j = 0; j < Count(slopes); ++j) {
    effects.push_back(EffectOf(model, slopes, j, multiplies));
    largest = std::max(largest, effects.back().importance);
  }
  std::erase_if(effects, [&](const Effect& effect) {
    return !(effect.importance > kLeastEffect * largest) || !std::isfinite(effect.change * scale);
  });
  std::string text;
  int printed = 0;
  for (const int i : OrderBy(Count(effects), [&](int each) { return -effects[each].importance; })) {
    if (printed == most && Count(effects) > most + 1) {
      return fmt::format("{}, and {} smaller effects", text, Count(effects) - most);
    }
    const double change = effects[i].change * scale;
    text += fmt::format("{}{} {}", printed++ > 0 ? ", " : "",
                        multiplies ? FactorText(change) : ChangeText(change, model.target.unit),
                        effects[i].cause);
  }
  return text;
}

std::string LabelEffects(const Model& model, const Portrait& portrait) {
  const Target& target = model.target;
  const std::vector<Line>& lines = model.rules.front().lines;
  const int labels = Count(target.labels);
  const bool are_odds = target.link == Link::kLogit;
  std::vector<int> order = OrderBy(labels, [&](int k) { return -portrait.label_shares[k]; });
  if (labels == 2 && are_odds) order = {0, 1};
  const auto slope = [&](int label, int j) {
    const int output = label - (labels - Count(lines));
    return output < 0 ? 0 : lines[output].slope(j);
  };
  const auto name = [&](int label) { return LevelsText({&target.labels[label], 1}, false); };
  std::string text;
  for (int place = are_odds ? 1 : 0; place < std::min(labels, kMostLabels); ++place) {
    const int label = order[place];
    std::vector<double> slopes(model.features.size());
    for (int j = 0; j < Count(slopes); ++j) {
      slopes[j] = slope(label, j) - (are_odds ? slope(order[0], j) : 0);
    }
    const std::string effects =
        EffectsText(model, slopes, 1, are_odds, labels > 2 ? kMostEffectsPerLabel : kMostEffects);
    if (effects.empty()) continue;
    if (!are_odds) {
      text += fmt::format("; the score of {} is {}", name(label), effects);
    } else {
      const std::string against = labels > 2 ? " against " + name(order[0]) : "";
      text += fmt::format("; the odds of {}{} are {}", name(label), against, effects);
    }
  }
  return text;
}

}  // namespace

std::string ScorecardEffects(const Model& model, const Portrait& portrait) {
  const Target& target = model.target;
  if (target.has_labels()) return LabelEffects(model, portrait);
  const std::string effects =
      EffectsText(model, model.rules.front().lines[0].slopes, target.scaling.scale,
                  target.log_shift.has_value(), kMostEffects);
  return effects.empty() ? "" : ", " + effects;
}

}  // namespace granular
