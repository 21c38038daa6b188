#pragma once

#include <vector>

#include "core/table/table.h"

namespace granular {

// Rows at the end of a table that are kept out of training until the number of rules is chosen.
constexpr int ValidationRows(int rows) { return rows < 20 ? 0 : std::min(rows / 5, 32768); }

// Features for every input that varies: standardised numbers with wild cells fenced off, a 0/1
// feature for each level, and one for each input that has gaps. Records the levels in the table's
// inputs.
std::vector<Feature> LearnFeatures(Table& table);

// As the published methods scale their data: to [-1, 1] by minimum and maximum, with no clamping.
std::vector<Feature> LearnPublishedFeatures(Table& table);

// Takes the fence off numbers whose linear effect on y carries on beyond it.
void UnfenceTrends(const Table& table, std::span<const double> y, std::vector<Feature>& features);

}  // namespace granular
