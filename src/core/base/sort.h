#pragma once

#include <algorithm>

#include "core/base/cancel.h"

namespace granular {

// std::sort for lists that can be long enough to outlast a cancel.
template <class Container, class Less = std::less<>>
void SortCancellably(Container& values, Less less = {}) {
  unsigned comparisons = 0;
  std::sort(values.begin(), values.end(), [&](const auto& a, const auto& b) {
    if (++comparisons % 65536 == 0) PollCancel();
    return less(a, b);
  });
}

}  // namespace granular
