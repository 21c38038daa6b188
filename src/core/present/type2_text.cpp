#include "core/present/type2_text.h"

#include <fmt/core.h>

#include "core/present/portrait_of.h"
#include "core/present/rule_text.h"
#include "core/present/wording.h"

namespace granular {
namespace {

std::string OffsetText(const Target& target, double offset) {
  const double step = ClampFinite(offset * target.scaling.scale);
  // Without its sign, which the words around it give.
  if (!target.log_shift) return ChangeText(step, target.unit).substr(1);
  return ChangeText(100 * std::expm1(step), Unit::kPlain).substr(1) + "%";
}

std::string OutcomeText(const Model& model, const Type2Rule& rule, const Portrait& portrait) {
  const Target& target = model.target;
  const std::optional<Calibration>& calibration = model.type2->calibration;
  if (rule.label) {
    const std::string label = LevelsText({&target.labels[*rule.label], 1}, false);
    const std::string share =
        model.description ? fmt::format(" ({})", PercentText(portrait.label_shares[*rule.label]))
                          : "";
    return fmt::format("{} {} {}{}", target.name, calibration ? "may be" : "is", label, share);
  }
  if (!calibration) {
    return fmt::format("{} is {}", target.name,
                       EstimateText(portrait.mean, portrait.range, target.unit));
  }
  const double score = calibration->ScoreAt(calibration->coverage);
  if (score == kInfinity) return "expect an error of any size";
  return fmt::format("expect {} below to {} above the estimate",
                     OffsetText(target, ClampFinite(score * portrait.range.low)),
                     OffsetText(target, ClampFinite(score * portrait.range.high)));
}

}  // namespace

std::string Type2RuleText(const Model& model, int rule) {
  const std::vector<Type2Rule>& rules = model.type2->base.rules;
  const Portrait portrait = Type2PortraitOf(model, rule);
  return Sentence(model, Count(rules), portrait, OutcomeText(model, rules[rule], portrait));
}

}  // namespace granular
