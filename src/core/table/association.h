#pragma once

#include <vector>

#include "core/table/table.h"

namespace granular {

// Whether knowing one series tells anything of another, judged on a table's first rows.
class Associations {
 public:
  explicit Associations(const Table& table);

  // True if some other series explains over this share of its entropy, beyond chance. In a very
  // wide table, only the series near it are tried.
  bool HasRelative(int series, double share) const;

 private:
  bool Explains(int other, int series, double share) const;

  std::vector<std::vector<int8_t>> bins_;  // by series, then row; negative if missing
};

}  // namespace granular
