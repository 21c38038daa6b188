#pragma once

#include <vector>

#include "core/learn/draft.h"

namespace granular {

// Removes terms that hardly vary over the rows. Training never brings one back.
void DropWeakTerms(Draft& draft, const Matrix& z, bool keep_one_in_each_rule);

// Removes rules that hardly fire, or are seldom the strongest.
void DropIdleRules(Draft& draft, const Matrix& z);

// Removes rules that fire on no row. On clean data, training can shrink one to a spike between the
// values that occur, where it would answer new rows with a line that nothing has checked.
void DropDeadRules(std::vector<Rule>& rules, const Matrix& z);

// Rules with no terms add up to exactly one such rule.
void MergeUnconditional(std::vector<Rule>& rules);

}  // namespace granular
