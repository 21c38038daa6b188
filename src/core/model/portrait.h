#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/statistics.h"

namespace granular {

class Archive;

// Where a range lies among all of its column's values.
enum class Grade { kLow, kMedium, kHigh };

inline std::span<const std::string_view> NamesOf(Grade /*grade*/) {
  static constexpr std::array<std::string_view, 3> kNames = {"low", "medium", "high"};
  return kNames;
}

// A crisp condition that most of a rule's rows meet, in the column's own units. At most one of
// range, one_of and none_of is set.
struct Condition {
  int input = 0;
  int element = 0;
  std::optional<Range> range;
  Grade grade = Grade::kMedium;
  std::vector<std::string> one_of;
  std::vector<std::string> none_of;
  bool missing = false;  // a missing value meets it
};

// How much the estimate changes for one unit of a feature's input.
struct Slope {
  int feature = 0;
  double value = 0;
};

// What was observed of the rows that a rule governs. Fitted centres and widths often lie outside
// the data, so the text for people is made from this.
struct Portrait {
  double support = 0;
  std::vector<Condition> conditions;

  double mean = 0;
  Range range;
  std::vector<Slope> slopes;  // the largest first

  std::vector<double> label_shares;
};

void Transfer(Archive& archive, Condition& condition);
void Transfer(Archive& archive, Slope& slope);
void Transfer(Archive& archive, Portrait& portrait);

}  // namespace granular
