#include "core/fuzzy/type2_rule.h"

#include "core/base/archive.h"
#include "core/base/limits.h"
#include "core/fuzzy/transfer.h"

namespace granular {
namespace {

void TransferWithin(Archive& archive, std::string_view key, Range& range, double least) {
  archive.Field(key, range);
  archive.Require(range.low >= least && range.high <= kMaxMagnitude, key,
                  fmt::format("must lie within {:g} to {:g}", least, kMaxMagnitude));
}

}  // namespace

Range Type2Rule::Consequent(std::span<const double> z) const {
  double line = 0;
  double spread = 0;
  for (size_t j = 0; j < slopes.size(); ++j) line += slopes[j] * z[j];
  for (size_t j = 0; j < spreads.size(); ++j) spread += spreads[j] * std::abs(z[j]);
  return {intercept.low + line - spread, intercept.high + line + spread};
}

void Transfer(Archive& archive, Type2Term& term) {
  archive.Field("feature", term.feature);
  TransferWithin(archive, "center", term.center, -kMaxMagnitude);
  TransferWithin(archive, "sigma", term.sigma, 1 / kMaxMagnitude);
}

void Transfer(Archive& archive, Type2Rule& rule) {
  TransferTerms(archive, rule.terms);
  archive.Field("label", rule.label);
  if (rule.label) return;
  TransferWithin(archive, "intercept", rule.intercept, -kMaxMagnitude);
  TransferNumbers(archive, "slopes", rule.slopes, -kMaxMagnitude);
  TransferNumbers(archive, "spreads", rule.spreads, 0);
}

void Transfer(Archive& archive, Type2RuleBase& base) {
  archive.Optional("rules", base.rules);
  archive.Require(Count(base.rules) <= kMaxRules, "rules",
                  fmt::format("must have at most {} entries", kMaxRules));
  archive.Optional("secondary", base.secondary, Secondary::kNone);
  if (base.secondary == Secondary::kNone) return;
  archive.Optional("secondary_sigma", base.secondary_sigma, kUsualSecondarySigma);
  archive.Require(Range{kLeastSecondarySigma, 1}.Contains(base.secondary_sigma), "secondary_sigma",
                  fmt::format("must be from {} to 1", kLeastSecondarySigma));
  for (const Type2Rule& rule : base.rules) {
    for (const Type2Term& term : rule.terms) {
      archive.Require(term.center.low == term.center.high && term.sigma.low == term.sigma.high,
                      "secondary", "needs terms whose center and sigma have equal ends");
    }
  }
}

}  // namespace granular
