#pragma once

#include <algorithm>
#include <vector>

#include "core/base/archive.h"
#include "core/base/limits.h"

// The fields that rules of every type have in common.
namespace granular {

template <class AnyTerm>
void TransferTerms(Archive& archive, std::vector<AnyTerm>& terms) {
  archive.Optional("terms", terms);
  if (archive.reading()) std::ranges::stable_sort(terms, {}, &AnyTerm::feature);
  archive.Require(std::ranges::adjacent_find(terms, {}, &AnyTerm::feature) == terms.end(), "terms",
                  "must not have two terms on one feature");
}

// An optional list of numbers from `least` to kMaxMagnitude.
inline void TransferNumbers(Archive& archive, std::string_view key, std::vector<double>& numbers,
                            double least) {
  archive.Optional(key, numbers);
  const Range extent = Extent(numbers);
  if (extent.low >= least && extent.high <= kMaxMagnitude) return;
  archive.Fail(key, fmt::format("must be from {} to {}", least, kMaxMagnitude));
}

}  // namespace granular
