#pragma once

#include <functional>

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

using Learn = std::function<Model(Table)>;

// Scores every row with models that were learned without its fold. The folds share each label
// evenly, and there are no more of them than rows. Nothing for a table of one row.
Figures CrossValidate(const Table& table, int folds, const Learn& learn, const Learn& learn_linear);

}  // namespace granular
