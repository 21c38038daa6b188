#include "core/present/rule_text.h"

#include <fmt/core.h>

#include "core/present/effects.h"
#include "core/present/portrait_of.h"
#include "core/present/wording.h"

namespace granular {
namespace {

constexpr int kMostLabels = 3;
constexpr int kMostScorecardLabels = 8;
// A label after the first is named if it is this common, or this many times its usual share.
constexpr double kLeastShare = 0.1;
constexpr double kLeastLift = 3;

std::string_view GradeText(Grade grade, Unit unit) {
  static constexpr std::array<std::string_view, 3> kTimes = {"early", "midway", "late"};
  static constexpr std::array<std::string_view, 3> kLengths = {"short", "medium", "long"};
  const auto index = static_cast<size_t>(grade);
  if (unit == Unit::kPlain) return NamesOf(grade)[index];
  return (unit == Unit::kInterval ? kLengths : kTimes).at(index);
}

double UsualShare(const Model& model, int label) {
  if (!model.description) return 1;
  double share = 0;
  for (const Portrait& each : model.description->portraits) {
    share += each.support * each.label_shares[label];
  }
  return share;
}

std::string LabelsText(const Model& model, const Portrait& portrait, bool is_scorecard) {
  const std::vector<double>& shares = portrait.label_shares;
  std::string text;
  int printed = 0;
  for (const int label : portrait.LabelsByShare()) {
    const double usual = UsualShare(model, label);
    const bool stands_out = shares[label] < kLeastShare && shares[label] > kLeastLift * usual;
    if (printed == (is_scorecard ? kMostScorecardLabels : kMostLabels)) break;
    if (printed > 0 && !is_scorecard && !stands_out && shares[label] < kLeastShare) continue;
    text +=
        fmt::format("{}{} ({}{})", printed++ > 0 ? " or " : "",
                    LevelsText({&model.target.labels[label], 1}, false), PercentText(shares[label]),
                    stands_out ? fmt::format(", against {} overall", PercentText(usual)) : "");
  }
  return text;
}

std::string OutcomeText(const Model& model, int rule, const Portrait& portrait) {
  if (model.has_clusters()) return fmt::format("cluster is {}", model.rules[rule].cluster);
  const Target& target = model.target;
  const bool is_scorecard = model.rules.size() == 1;
  return fmt::format(
      "{} is {}{}", target.name,
      target.has_labels() ? LabelsText(model, portrait, is_scorecard)
                          : EstimateText(portrait.mean, portrait.range, target.unit),
      is_scorecard ? ScorecardEffects(model, portrait) : RuleEffects(model, portrait));
}

}  // namespace

std::string ConditionText(const Model& model, const Condition& condition) {
  const Input& input = model.inputs[condition.input];
  std::string text;
  if (condition.range) {
    text = RangeText(*condition.range, input.unit);
    if (condition.range->low < condition.range->high) {
      const auto grade =
          model.description || model.evolver ? GradeText(condition.grade, input.unit) : "in range";
      text = fmt::format("{} ({})", grade, text);
    }
  } else if (!condition.one_of.empty() || !condition.none_of.empty()) {
    const bool negated = condition.one_of.empty();
    text = LevelsText(negated ? condition.none_of : condition.one_of, negated);
  }
  if (condition.missing) text += text.empty() ? "missing" : " or missing";
  return fmt::format("{} is {}{}", input.NameOf(condition.element),
                     condition.mostly ? "mostly " : "", text);
}

std::string Sentence(const Model& model, int rules, const Portrait& portrait,
                     const std::string& outcome) {
  if (rules == 1 && !model.evolver) return "OVERALL " + outcome;
  if (portrait.conditions.empty()) return "OTHERWISE " + outcome;
  std::string premise;
  for (const Condition& condition : portrait.conditions) {
    premise += (premise.empty() ? "IF " : " AND ") + ConditionText(model, condition);
  }
  return fmt::format("{} THEN {}", premise, outcome);
}

std::string RuleText(const Model& model, int rule) {
  const Portrait portrait = PortraitOf(model, rule);
  return Sentence(model, Count(model.rules), portrait, OutcomeText(model, rule, portrait));
}

}  // namespace granular
