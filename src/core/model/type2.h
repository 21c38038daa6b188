#pragma once

#include <optional>

#include "core/fuzzy/type2_rule.h"
#include "core/model/calibration.h"
#include "core/model/widths.h"

namespace granular {

// The type-2 part of a model. With a calibration, the type-1 rules give the answer, and these rules
// conclude how far off it may be or, in a classifier, describe the labels. With none, there are no
// type-1 rules, and these give the answer themselves.
struct Type2 {
  Type2RuleBase base;  // has no rules if there were too few rows to calibrate any level
  std::optional<Calibration> calibration;
  Widths widths;              // of a calibrated regressor
  bool non_negative = false;  // no answer of a regressor goes below zero
};

void Transfer(Archive& archive, Type2& type2);

}  // namespace granular
