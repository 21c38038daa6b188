#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/limits.h"
#include "core/base/options.h"
#include "core/base/statistics.h"

namespace granular {

class Archive;

// Every Gaussian on one feature whose centre and sigma lie in these ranges. The band that they
// sweep is the footprint of uncertainty.
struct Type2Term {
  int feature = 0;
  Range center{0, 0};
  Range sigma{1, 1};
};

// It fires with the product of its terms, which is an interval. It concludes a label, or the
// interval  intercept + sum slope * z -+ sum spread * |z|.
struct Type2Rule {
  std::vector<Type2Term> terms;  // by rising feature
  std::optional<int> label;
  Range intercept{0, 0};
  std::vector<double> slopes;   // one for each feature, or none
  std::vector<double> spreads;  // likewise, and not negative

  Range Consequent(std::span<const double> z) const;
};

// In a general type-2 set, each grade is itself a Gaussian. Its sigma is constant, or is scaled by
// the grade.
enum class Secondary { kNone, kConstant, kScaled };

inline std::span<const std::string_view> NamesOf(Secondary /*secondary*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"none", "constant", "scaled"};
  return kNames;
}

struct Type2RuleBase {
  std::vector<Type2Rule> rules;
  Secondary secondary = Secondary::kNone;  // with any other, each term is a single Gaussian
  double secondary_sigma = kUsualSecondarySigma;
};

constexpr int MostType2Rules(int features) {
  return std::min(kMaxRules, kMaxType2Terms / std::max(features, 1));
}

void Transfer(Archive& archive, Type2Term& term);
void Transfer(Archive& archive, Type2Rule& rule);
void Transfer(Archive& archive, Type2RuleBase& base);

}  // namespace granular
