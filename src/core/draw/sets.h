#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/draw/variable.h"

// Every kind of rule as fuzzy sets in the columns' own units.
namespace granular::draw {

// Where a rule applies. It has a box in an evolving model, and else terms.
struct Premise {
  int id = 0;      // as in `rules`
  int group = -1;  // an index into its family's groups, if it belongs to one
  double support = 0;
  std::vector<Type2Term> terms;
  std::optional<Box> box;
};

// A slice through general type-2 sets. Other sets have one plane, with no alpha.
struct Plane {
  std::optional<double> alpha;
  double reach = 0;
};

enum class SetKind { kType1, kInterval, kGeneral, kBox };

// The rules that work together. A calibrated model has two families, and any other has one.
struct Family {
  SetKind kind = SetKind::kType1;
  std::vector<Premise> premises;  // by falling support
  // The labels or the clusters. In a regressor each rule is a group of its own.
  std::vector<std::string> groups;
  std::vector<Plane> planes{1};  // the widest first
  bool scales_reach = false;     // by the grade
  double secondary_sigma = 0;
};

std::vector<Family> FamiliesOf(const Model& model);

// One rule's membership function on one variable. All that it is given must outlive it.
class FuzzySet {
 public:
  FuzzySet(const Model& model, const Family& family, const Premise& premise,
           const Variable& variable);

  // Otherwise the rule has no condition on the variable, and every grade is 1.
  bool exists() const { return premise_.box || !terms_.empty(); }
  int terms() const { return premise_.box ? 1 : Count(terms_); }
  const Premise& premise() const { return premise_; }

  // The lower and the upper grade.
  Range Grade(double value, const Plane& plane = {}) const;

  // Rising values of the scale, close enough to draw the set through, however narrow it is.
  std::vector<double> Knots() const;

 private:
  const Model& model_;
  const Family& family_;
  const Premise& premise_;
  const Variable& variable_;
  std::vector<Type2Term> terms_;
};

}  // namespace granular::draw
