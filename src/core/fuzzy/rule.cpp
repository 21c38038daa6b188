#include "core/fuzzy/rule.h"

#include <cmath>

#include "core/base/archive.h"
#include "core/base/limits.h"
#include "core/fuzzy/transfer.h"

namespace granular {
namespace {

bool IsModerate(double value) { return std::abs(value) <= kMaxMagnitude; }

void TransferModerate(Archive& archive, std::string_view key, double& value) {
  archive.Optional(key, value);
  archive.Require(IsModerate(value), key, "must be within 1e50 of zero");
}

}  // namespace

Line LineFrom(std::span<const double> coefficients) {
  return {coefficients.back(), {coefficients.begin(), coefficients.end() - 1}};
}

void Transfer(Archive& archive, Term& term) {
  archive.Field("feature", term.feature);
  TransferModerate(archive, "center", term.center);
  archive.Field("sigma", term.sigma);
  archive.Require(term.sigma >= 1 / kMaxMagnitude && term.sigma <= kMaxMagnitude, "sigma",
                  "must be from 1e-50 to 1e50");
}

void Transfer(Archive& archive, Line& line) {
  TransferModerate(archive, "intercept", line.intercept);
  archive.Optional("slopes", line.slopes);
  archive.Require(std::ranges::all_of(line.slopes, IsModerate), "slopes",
                  "must be within 1e50 of zero");
}

void Transfer(Archive& archive, Rule& rule) {
  TransferTerms(archive, rule.terms);
  TransferModerate(archive, "log_weight", rule.log_weight);
  archive.Optional("lines", rule.lines);
  archive.Optional("cluster", rule.cluster);
}

}  // namespace granular
