#include "core/present/effects.h"

#include <fmt/core.h>

#include "core/present/wording.h"

namespace granular {
namespace {

constexpr int kMostEffects = 12;
constexpr int kMostEffectsPerLabel = 6;
constexpr int kMostLabels = 8;
constexpr int kMostSlopes = 3;
// In standard deviations of the target, or in log-odds. Anything smaller is noise.
constexpr double kLeastEffect = 0.003;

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

// "per weight", "if fuel is gas" or "if age is missing", with the change in the input that it
// means.
Step CauseOf(const Model& model, const Feature& feature, bool multiplies) {
  const std::string name = model.NameOf(feature);
  if (feature.kind == FeatureKind::kMissing) return {1, fmt::format("if {} is missing", name)};
  if (feature.kind == FeatureKind::kLevels) {
    return {1, fmt::format("if {} is {}", name, LevelsText(feature.levels, false))};
  }
  // Nobody thinks of an input that varies by hundredths in steps of 1.
  const double spread = feature.scaling.scale;
  return StepOf(name, model.inputs[feature.input].unit, spread, multiplies || spread < 0.1);
}

Effect EffectOf(const Model& model, std::span<const double> slopes, int j, bool multiplies) {
  const Feature& feature = model.features[j];
  auto [step, cause] = CauseOf(model, feature, multiplies);
  double change = slopes[j] * (step / feature.scaling.scale);
  if (feature.kind == FeatureKind::kNumber) return {change, std::abs(slopes[j]), cause};
  const int reference =
      feature.kind == FeatureKind::kLevels ? ReferenceFeature(model, feature) : -1;
  if (reference >= 0) {
    change -= slopes[reference] / model.features[reference].scaling.scale;
    cause +=
        " rather than " + LevelsText(std::span(model.inputs[feature.input].levels).first(1), false);
  }
  const double share = std::clamp(feature.fill, 0.01, 0.99);
  return {change, std::abs(change) * std::sqrt(share * (1 - share)), cause};
}

std::string LabelText(const Target& target, int label) {
  return LevelsText({&target.labels[label], 1}, false);
}

std::string OddsText(const Target& target, int label, int other, std::string_view effects) {
  const std::string against =
      target.labels.size() > 2 ? " against " + LabelText(target, other) : "";
  return fmt::format("; the odds of {}{} are {}", LabelText(target, label), against, effects);
}

// `scale` turns an output into the target's units, or into a logarithm.
std::string EffectsText(const Model& model, std::span<const double> slopes, double scale,
                        bool multiplies, int most) {
  std::vector<Effect> effects;
  effects.reserve(slopes.size());
  for (int j = 0; j < Count(slopes); ++j) {
    effects.push_back(EffectOf(model, slopes, j, multiplies));
  }
  std::erase_if(effects, [&](const Effect& effect) {
    return !(effect.importance > (model.description ? kLeastEffect : 0)) ||
           !std::isfinite(effect.change * scale);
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
  std::vector<int> order = portrait.LabelsByShare();
  if (labels == 2 && are_odds) order = {0, 1};
  const auto slope = [&](int label, int j) {
    const int output = label - (labels - Count(lines));
    return output < 0 ? 0 : lines[output].slope(j);
  };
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
    text += are_odds ? OddsText(target, label, order[0], effects)
                     : fmt::format("; the score of {} is {}", LabelText(target, label), effects);
  }
  return text;
}

}  // namespace

std::string RuleEffects(const Model& model, const Portrait& portrait) {
  const Target& target = model.target;
  const bool are_odds = target.has_labels();
  std::string text;
  for (const Slope& slope :
       std::span(portrait.slopes).first(std::min(Count(portrait.slopes), kMostSlopes))) {
    const auto [step, cause] = CauseOf(model, model.features[slope.feature], are_odds);
    const double change = slope.value * step;
    text += fmt::format(", {} {}", are_odds ? FactorText(change) : ChangeText(change, target.unit),
                        cause);
  }
  if (!are_odds) return text;
  if (text.empty() || target.labels.size() < 2) return "";
  const auto [label, other] = portrait.Rivals();
  return OddsText(target, label, other, text.substr(2));
}

std::string ScorecardEffects(const Model& model, const Portrait& portrait) {
  const Target& target = model.target;
  if (target.has_labels()) return LabelEffects(model, portrait);
  const std::string effects =
      EffectsText(model, model.rules.front().lines[0].slopes, target.scaling.scale,
                  target.log_shift.has_value(), kMostEffects);
  return effects.empty() ? "" : ", " + effects;
}

}  // namespace granular
