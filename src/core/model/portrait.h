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

// From the shares of all rows that lie below the range and above it.
constexpr Grade GradeBetween(double below, double above) {
  if (above > 2 * below) return Grade::kLow;
  return below > 2 * above ? Grade::kHigh : Grade::kMedium;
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
  bool mostly = false;   // over half of the rows meet it, but not nearly all
};

// What one unit of a feature's input adds to the estimate, or to the log-odds between the rivals.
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
  Range range;  // of the target or, in a rule for widths, the mean offsets for a score of 1
  std::vector<double> label_shares;
  std::vector<Slope> slopes;  // the largest first

  std::vector<int> LabelsByShare() const;
  // The label whose odds the slopes are about, and the one that it is set against: the second of
  // two labels, or else the runner-up against the commonest. There must be two labels.
  std::pair<int, int> Rivals() const;
};

// A cluster's typical value of one input: a number in the column's units, or a level.
struct Typical {
  int input = 0;
  int element = 0;
  std::optional<double> number;
  std::optional<std::string> level;
};

// What was observed of the rows that are assigned to a cluster.
struct ClusterPortrait {
  double share = 0;
  std::vector<Condition> traits;
  std::vector<Typical> center;  // none if the cluster's rules give it
};

void Transfer(Archive& archive, Typical& typical);
void Transfer(Archive& archive, ClusterPortrait& portrait);
void Transfer(Archive& archive, Condition& condition);
void Transfer(Archive& archive, Slope& slope);
void Transfer(Archive& archive, Portrait& portrait);

}  // namespace granular
