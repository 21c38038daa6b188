#include "core/present/cluster_text.h"

#include <map>

#include "core/base/cancel.h"
#include "core/base/json.h"
#include "core/base/json_value.h"
#include "core/fuzzy/memberships.h"
#include "core/present/portrait_of.h"
#include "core/present/rule_text.h"
#include "core/present/wording.h"

namespace granular {
namespace {

// The cluster's rules, each with its share of the area under them all.
std::map<int, double> RulesOf(const Model& model, int64_t id) {
  const std::vector<double> nothing(model.features.size(), kNaN);
  std::vector<int> rules = Indices(Count(model.rules));
  std::erase_if(rules, [&](int r) { return model.rules[r].cluster != id; });
  std::vector<double> areas;
  areas.reserve(rules.size());
  for (const int r : rules) areas.push_back(LogFiring(model.rules[r], nothing));
  Softmax(areas);
  std::map<int, double> shares;
  for (size_t k = 0; k < rules.size(); ++k) shares[rules[k]] = areas[k];
  return shares;
}

// The level with the largest share, given the share of each that has a feature.
std::string LikeliestLevel(const Input& input, std::map<std::string, double> shares) {
  double rest = 1;
  for (const auto& [level, share] : shares) rest -= share;
  const auto first_other = std::ranges::find_if(
      input.levels, [&](const std::string& level) { return !shares.contains(level); });
  if (first_other != input.levels.end()) shares[*first_other] = rest;
  return std::ranges::max_element(shares, {}, [](const auto& each) { return each.second; })->first;
}

std::vector<Typical> CenterOfRules(const Model& model, const std::map<int, double>& rules) {
  std::map<int, WeightedMean> means;
  for (const auto& [r, share] : rules) {
    for (const Term& term : model.rules[r].terms) means[term.feature].Add(term.center, share);
  }
  std::vector<Typical> center;
  std::map<int, std::map<std::string, double>> level_shares;
  for (const auto& [j, mean] : means) {
    const Feature& feature = model.features[j];
    const double value = feature.Decode(mean.value());
    if (feature.kind == FeatureKind::kNumber)
      center.push_back({feature.input, feature.element, value, {}});
    for (const std::string& level : feature.levels) {
      level_shares[feature.input][level] = value / Count(feature.levels);
    }
  }
  for (const auto& [input, shares] : level_shares) {
    center.push_back({input, 0, {}, LikeliestLevel(model.inputs[input], shares)});
  }
  return center;
}

}  // namespace

std::string CenterJson(const Model& model, std::span<const Typical> center) {
  Json json = Json::object();
  for (const Typical& typical : center) {
    const Input& input = model.inputs[typical.input];
    Json& value = json[input.NameOf(typical.element)];
    if (typical.level) value = *typical.level;
    if (!typical.number) continue;
    value = input.unit == Unit::kPlain ? Json(*typical.number)
                                       : Json(ValueText(*typical.number, input.unit));
  }
  return json.dump();
}

std::string TraitsText(const Model& model, std::span<const Condition> traits) {
  std::string text;
  for (const Condition& trait : traits)
    text += (text.empty() ? "" : ", ") + ConditionText(model, trait);
  return text;
}

std::vector<ClusterText> ClusterTexts(const Model& model) {
  const std::vector<int64_t> ids = ClusterIds(model.rules);
  std::vector<ClusterText> texts;
  for (size_t k = 0; k < ids.size(); ++k) {
    PollCancel();
    const std::map<int, double> rules = RulesOf(model, ids[k]);
    ClusterText& text = texts.emplace_back();
    text.id = ids[k];
    std::vector<Typical> center;
    if (model.description) {
      const ClusterPortrait& portrait = model.description->clusters[k];
      text.share = portrait.share;
      text.description = TraitsText(model, portrait.traits);
      center = portrait.center;
    } else {
      for (const auto& [r, share] : rules) {
        text.description += (text.description.empty() ? "" : "; or ") +
                            TraitsText(model, PortraitOf(model, r).conditions);
      }
    }
    if (text.description.empty())
      text.description = ids.size() == 1 ? "all rows" : "all other rows";
    text.center_json = CenterJson(model, center.empty() ? CenterOfRules(model, rules) : center);
  }
  return texts;
}

}  // namespace granular
