#pragma once

#include <array>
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
  Confusion(const Confusion&) = delete;
  Confusion& operator=(const Confusion&) = delete;

  void Add(std::string_view label, std::string_view answer, int64_t rows = 1);
  // The same for one row, but faster. Equal keys must stand for equal labels and answers.
  void AddByKey(uint64_t key, std::string_view label, std::string_view answer) {
    Shortcut& shortcut = shortcuts_[key % shortcuts_.size()];
    if (shortcut.count == nullptr || shortcut.key != key) shortcut = {key, &CountOf(label, answer)};
    ++*shortcut.count;
  }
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
  struct Shortcut {
    uint64_t key;
    int64_t* count;
  };

  // The caller must add to it.
  int64_t& CountOf(std::string_view label, std::string_view answer);

  std::array<Shortcut, 32> shortcuts_{};
  ByText<ByText<int64_t>> counts_;
  int64_t cells_ = 0;
};

}  // namespace granular
