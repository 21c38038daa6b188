#pragma once

#include <vector>

#include "core/table/table.h"

namespace granular {

// The levels of a category by falling count, as indices into series.levels. Those of no row are
// left out.
std::vector<int> LevelsByCount(const Series& series);

// True if so many levels occur only once that new rows will often bring new ones.
bool ExpectsNewLevels(const Series& series);

// Which of these levels share a feature. Each has its own while there are at most `most` of them.
// Past that, the common ones keep theirs and the rest are grouped by how the target behaves in the
// first `rows` rows or, if that is mostly noise, get none.
std::vector<std::vector<int>> GroupLevels(const Series& series, std::span<const int> by_count,
                                          const Series& target, int rows, int most);

}  // namespace granular
