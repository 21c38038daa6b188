#pragma once

#include <optional>

#include "core/base/random.h"
#include "core/learn/problem.h"
#include "core/learn/type2_recipe.h"

// The type-2 methods as their authors describe them.
namespace granular {

// Makes a published problem, and the features that it came from, run from 0 to 1 and not from -1.
void ShiftToUnitCube(Problem& problem, std::span<Feature> features);

// For a regression problem in the unit cube. `rules` is a limit for subtractive clustering.
Type2RuleBase PublishedIntervalRules(const Problem& problem, std::span<const Feature> features,
                                     const Type2Recipe& recipe, int rules,
                                     std::optional<int> iterations, Random& random);

struct LabelRuleSettings {
  std::vector<int> features;  // that have terms
  int rules;                  // for each label
  int rows;                   // of each label, at most
  bool from_zero;             // variation is measured from a column's zero, whatever its values
};

// Rules that each conclude a label, from that label's rows.
Type2RuleBase LabelRules(const Problem& problem, std::span<const Feature> features,
                         const LabelRuleSettings& settings, const Type2Recipe& recipe,
                         Random& random);

}  // namespace granular
