#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/fuzzy/type2_rule.h"
#include "core/fuzzy/type_reduction.h"
#include "core/kernels/bands.h"

namespace granular {

// A slice through general type-2 sets at one height, which is an interval type-2 system. It is not
// a probability. An interval type-2 rule base has the one plane.
struct AlphaPlane {
  double alpha;
  double weight;      // in the answer; they sum to 1
  double reach;       // how far the secondary sets extend at this height
  Range log_factors;  // of 1 -+ reach
  Firing firing;
};

// Type-2 inference, one row at a time: Fire, then read the results. Strengths stay in logarithms
// until the largest is known, so some rule fires however far the row is from all of them. The rule
// base must have a rule, and outlive this.
class Type2Inference {
 public:
  explicit Type2Inference(const Type2RuleBase& base);

  void Fire(std::span<const double> z);

  std::span<const AlphaPlane> planes() const { return planes_; }

  // Each rule's Nie-Tan share; they sum to 1.
  std::span<const double> Shares();

  // The type-reduced interval of the rules' consequents at z.
  Range Output(std::span<const double> z);

  // The type-reduced grade of a label, for which its own rules conclude 1 and the others 0.
  Range Grade(int label);

  // To the nearest rule's middle, in its middle sigmas, as a root mean square over the features.
  double Distance();

 private:
  bool FireLowerPlanes();
  void FireLowerPlanesInLogs(std::span<const double> z);
  Range Reduce();
  Range ReduceAllPlanes();

  const Type2RuleBase& base_;
  std::vector<int> features_;  // those that have a term, which are the dimensions below
  std::vector<double> z_;
  ShiftedGaussians edges_;  // of the footprints: all lower ones, then all upper ones
  ShiftedGaussians middles_;
  Panel middle_logs_;
  std::optional<SecondarySets> secondary_sets_;
  std::vector<double> term_grades_;
  std::vector<AlphaPlane> planes_;
  std::vector<double> shares_;
  Consequents consequents_;
  // For the reduction of several planes, which are the items.
  Panel lower_weights_;
  Panel upper_weights_;
  Panel negated_lows_;
  Panel highs_;
};

}  // namespace granular
