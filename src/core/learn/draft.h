#pragma once

#include <span>
#include <vector>

#include "core/base/statistics.h"
#include "core/cluster/hierarchy.h"
#include "core/fuzzy/rule.h"
#include "core/kernels/rule_gradient.h"

namespace granular {

// A rule base in the form that training works on; RuleLayout says what the parameters mean.
class Draft {
 public:
  Draft() = default;

  // Rules with no terms and lines of zero.
  explicit Draft(RuleLayout layout) : layout_(layout), parameters_(layout.size()) {}

  // A rule for each granule, all starting from the lines of `linear`.
  Draft(const Granules& granules, std::span<const Line> linear);

  const RuleLayout& layout() const { return layout_; }
  AlignedVector<float>& parameters() { return parameters_; }
  const AlignedVector<float>& parameters() const { return parameters_; }

  // The rules at these indices.
  Draft Select(std::span<const int> rules) const;

  // Makes a rule fire more strongly than it did inside a stretch of one feature, and less outside.
  void Narrow(int rule, int feature, Range stretch);

  double Sharpness(int rule, int feature) const;

  std::vector<Rule> ToRules() const;

 private:
  RuleLayout layout_;
  AlignedVector<float> parameters_;
};

}  // namespace granular
