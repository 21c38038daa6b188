#pragma once

#include "core/learn/rule_search.h"

// Corrections that are made once the rules are learned.
namespace granular {

// Shifts each label's log-odds from how common it is in the sample to how common it is in the
// table, so that its mean probability equals its share of the rows.
void CalibrateLabels(const Problem& problem, const Table& table, LearnedRules& learned);

// The range that estimates are clamped to. It ends at a cap, a value that rows pile up on and the
// rules overshoot, and at zero if no target is past zero. Elsewhere it leaves room for a trend.
Range EstimateRange(const Problem& problem, std::span<const Rule> rules);

}  // namespace granular
