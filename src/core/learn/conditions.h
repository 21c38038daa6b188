#pragma once

#include <vector>

#include "core/model/portrait.h"
#include "core/table/table.h"

namespace granular {

struct ChosenConditions {
  std::vector<std::vector<Condition>> by_group;
  double rows_matching = 0;  // the share of rows that meet the conditions of their own group
};

// A few crisp conditions for each group of rows, chosen to tell its rows from the others. At most
// one group gets none. `weights` has each row's weight times its share in each group; the row
// belongs to the group with the largest. Only the series in `candidates` are looked at.
ChosenConditions ChooseConditions(const Table& table, const Matrix& weights,
                                  std::span<const int> candidates);

}  // namespace granular
