#include "core/present/evolving_text.h"

#include "core/base/cancel.h"
#include "core/base/rounding.h"
#include "core/present/rule_json.h"
#include "core/present/rule_text.h"
#include "core/present/wording.h"

namespace granular {
namespace {

constexpr int kMostConditions = 4;
// A condition must rule out this share of the rows, unless the inputs are few enough to list all.
constexpr double kLeastExcluded = 0.02;
constexpr int kFewInputs = 3;

// The share of a range's rows below a value, if they are spread evenly.
double ShareBelow(Range range, double value) {
  if (value < range.low) return 0;
  if (value > range.high) return 1;
  return range.low < range.high ? (value - range.low) / (range.high - range.low) : 0.5;
}

double ShareWithin(Range range, Range limits) {
  if (range.low == range.high) return limits.Contains(range.low) ? 1 : 0;
  return ShareBelow(range, limits.high) - ShareBelow(range, limits.low);
}

// The inputs that tell one outline from the others, each ruling out the most of what is left.
std::vector<int> TellingInputs(std::span<const Outline> all, const Outline& own) {
  const int inputs = Count(own.center);
  if (inputs <= kFewInputs) return Indices(inputs);
  std::vector<double> left;
  for (const Outline& other : all) left.push_back(&other == &own ? 0 : other.share);
  std::vector<int> chosen;
  while (Count(chosen) < kMostConditions) {
    PollCancel();
    std::vector<double> excluded(inputs);
    for (int k = 0; k < Count(all); ++k) {
      for (int j = 0; left[k] > 0 && j < inputs; ++j) {
        excluded[j] += left[k] * (1 - ShareWithin(all[k].usual[j], own.usual[j]));
      }
    }
    for (const int j : chosen) excluded[j] = 0;
    const int best = ArgMax(excluded);
    if (excluded[best] < kLeastExcluded * (1 - own.share) || excluded[best] == 0) break;
    for (int k = 0; k < Count(all); ++k)
      left[k] *= ShareWithin(all[k].usual[best], own.usual[best]);
    chosen.push_back(best);
  }
  return chosen.empty() ? Indices(kFewInputs) : chosen;
}

Portrait PortraitAmong(const Model& model, std::span<const Outline> all, const Outline& own) {
  constexpr double kNearlyAll = 0.9;
  Portrait portrait;
  for (const int j : TellingInputs(all, own)) {
    Condition& condition = portrait.conditions.emplace_back();
    condition.input = j;
    if (model.inputs[j].kind == ColumnKind::kCategory) {
      const double true_share = own.center[j];
      condition.one_of = {true_share >= 0.5 ? "true" : "false"};
      condition.mostly = std::max(true_share, 1 - true_share) < kNearlyAll;
      continue;
    }
    double below = 0;
    double above = 0;
    for (const Outline& each : all) {
      if (&each == &own) continue;
      below += each.share * ShareBelow(each.usual[j], own.usual[j].low);
      above += each.share * (1 - ShareBelow(each.usual[j], own.usual[j].high));
    }
    condition.range = RoundOutward(own.usual[j], {});
    condition.grade = GradeBetween(below, above);
  }
  return portrait;
}

std::string OutcomeText(const Model& model, const BoxRule& rule) {
  std::string text = rule.cluster != 0 ? fmt::format("cluster is {}", rule.cluster) : "";
  if (rule.label != 0) {
    text += fmt::format("{}{} is {}", text.empty() ? "" : " AND ", model.target.name,
                        LevelsText({&model.evolver->labels()[rule.label - 1], 1}, false));
  }
  return text.empty() ? "there is no cluster yet" : text;
}

std::vector<Typical> CenterOf(const Model& model, const Outline& cluster) {
  std::vector<Typical> center(model.inputs.size());
  for (int j = 0; j < Count(center); ++j) {
    center[j].input = j;
    if (model.inputs[j].kind == ColumnKind::kCategory) {
      center[j].level = cluster.center[j] >= 0.5 ? "true" : "false";
    } else {
      center[j].number = cluster.center[j];
    }
  }
  return center;
}

}  // namespace

std::vector<BoxRuleText> BoxRuleTexts(const Model& model) {
  const std::vector<BoxRule> rules = model.evolver->Rules();
  std::vector<Outline> outlines;
  outlines.reserve(rules.size());
  for (const BoxRule& rule : rules) outlines.push_back(rule.outline);
  std::vector<BoxRuleText> texts;
  for (int r = 0; r < Count(rules); ++r) {
    PollCancel();
    const BoxRule& rule = rules[r];
    const Portrait portrait = PortraitAmong(model, outlines, outlines[r]);
    texts.push_back({Sentence(model, Count(rules), portrait, OutcomeText(model, rule)),
                     rule.outline.share, BoxConditionsJson(model, rule, portrait),
                     BoxConsequentJson(model, rule),
                     rule.cluster != 0 ? std::optional(rule.cluster) : std::nullopt});
  }
  return texts;
}

std::vector<ClusterText> EvolvingClusterTexts(const Model& model) {
  const std::vector<Outline> clusters = model.evolver->Clusters();
  std::vector<ClusterText> texts;
  for (const Outline& cluster : clusters) {
    PollCancel();
    texts.push_back({cluster.id, cluster.share,
                     TraitsText(model, PortraitAmong(model, clusters, cluster).conditions),
                     CenterJson(model, CenterOf(model, cluster))});
  }
  return texts;
}

}  // namespace granular
