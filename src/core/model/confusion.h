#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace granular {

// How many rows of each true label got each answer. All memory comes from the resource.
class Confusion {
 public:
  template <class T>
  using ByText = std::pmr::map<std::pmr::string, T, std::less<>>;

  explicit Confusion(std::pmr::memory_resource* memory) : counts_(memory) {}

  void Add(std::string_view label, std::string_view answer, int64_t rows = 1);
  void Merge(const Confusion& other);
  void Save(ByteWriter& writer) const;
  void Load(ByteReader& reader);

  // By label, then by answer.
  const ByText<ByText<int64_t>>& counts() const { return counts_; }

  struct Totals {
    int64_t as_label = 0;
    int64_t as_answer = 0;
    int64_t as_both = 0;
  };
  std::map<std::string_view, Totals> TotalsByText() const;

  // How far labels and answers agree on which pairs of rows belong together, whatever their names:
  // rand, adjusted_rand and fowlkes_mallows.
  std::map<std::string, double> PairAgreement() const;

 private:
  ByText<ByText<int64_t>> counts_;
  int64_t cells_ = 0;
};

}  // namespace granular
