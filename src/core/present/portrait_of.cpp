#include "core/present/portrait_of.h"

#include "core/base/rounding.h"

namespace granular {
namespace {

constexpr double kSigmasTo95Percent = 1.6448536269514722;

std::optional<Condition> NominalCondition(const Feature& feature, const Term& term) {
  Condition condition;
  condition.input = feature.input;
  condition.element = feature.element;
  const bool is_set = feature.scaling.Undo(term.center) > 0.5;
  if (feature.kind == FeatureKind::kNumber) {
    const double reach = kSigmasTo95Percent * term.sigma;
    condition.range = RoundOutward(
        {feature.Decode(term.center - reach), feature.Decode(term.center + reach)}, {});
  } else if (feature.kind == FeatureKind::kLevels) {
    (is_set ? condition.one_of : condition.none_of) = feature.levels;
  } else if (is_set) {
    condition.missing = true;
  } else {
    return std::nullopt;
  }
  return condition;
}

}  // namespace

Portrait PortraitOf(const Model& model, int rule) {
  if (model.description) return model.description->portraits[rule];
  Portrait portrait;
  const std::vector<Line>& lines = model.rules[rule].lines;
  std::vector<double> outputs;
  outputs.reserve(lines.size());
  for (const Line& line : lines) outputs.push_back(line.intercept);
  for (const Term& term : model.rules[rule].terms) {
    if (auto condition = NominalCondition(model.features[term.feature], term)) {
      portrait.conditions.push_back(std::move(*condition));
    }
    for (size_t k = 0; k < lines.size(); ++k)
      outputs[k] += lines[k].slope(term.feature) * term.center;
  }
  if (model.has_clusters()) return portrait;
  const Target& target = model.target;
  if (target.has_labels()) {
    portrait.label_shares.resize(target.labels.size());
    target.Probabilities(outputs, portrait.label_shares);
    return portrait;
  }
  portrait.mean = target.Decode(outputs[0]);
  portrait.range = {portrait.mean, portrait.mean};
  const double growth = target.log_shift ? portrait.mean + *target.log_shift : 1;
  const std::vector<double>& slopes = lines[0].slopes;
  for (const int j : OrderBy(Count(slopes), [&](int each) { return -std::abs(slopes[each]); })) {
    const Feature& feature = model.features[j];
    const double value = slopes[j] * growth * (target.scaling.scale / feature.scaling.scale);
    if (feature.kind == FeatureKind::kNumber && value != 0 && std::isfinite(value)) {
      portrait.slopes.push_back({j, value});
    }
  }
  return portrait;
}

Portrait Type2PortraitOf(const Model& model, int rule) {
  if (model.description) return model.description->type2_portraits[rule];
  const Type2Rule& parameters = model.type2->base.rules[rule];
  Portrait portrait;
  std::vector<double> center(model.features.size());
  for (const Type2Term& term : parameters.terms) {
    center[term.feature] = term.center.Middle();
    // It reaches as far as the footprint's widest Gaussians do.
    const double sigma = term.sigma.high + term.center.HalfWidth() / kSigmasTo95Percent;
    if (auto condition = NominalCondition(model.features[term.feature],
                                          {term.feature, center[term.feature], sigma})) {
      portrait.conditions.push_back(std::move(*condition));
    }
  }
  portrait.range = parameters.Consequent(center);
  if (parameters.label || model.has_widths()) return portrait;
  const Target& target = model.target;
  portrait.mean = target.Decode(portrait.range.Middle());
  portrait.range = {target.Decode(portrait.range.low), target.Decode(portrait.range.high)};
  return portrait;
}

}  // namespace granular
