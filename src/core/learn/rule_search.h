#pragma once

#include <vector>

#include "core/cluster/hierarchy.h"
#include "core/learn/problem.h"

namespace granular {

struct LearnedRules {
  std::vector<Rule> rules;
  Rule linear;  // the one-rule model of all rows, to compare with

  // The outputs on the validation rows of both, from before they were trained on those rows.
  Matrix validation;
  Matrix linear_validation;
};

// The gravitational hierarchy of the first rows, in which the target counts as much as all inputs.
Hierarchy SeedHierarchy(const Problem& problem);

// The default method: seeds 2, 4, 8, ... rules from the hierarchy, refines each set, keeps the best
// on the validation rows, and simplifies and polishes it on all rows.
LearnedRules SearchRules(const Problem& problem, const Hierarchy& hierarchy,
                         const Options& options);

}  // namespace granular
