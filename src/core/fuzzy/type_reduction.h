#pragma once

#include <span>
#include <vector>

#include "core/base/statistics.h"
#include "core/kernels/panel.h"

namespace granular {

// A value for each rule, and their order. Sorting costs next to nothing if the order still holds.
struct RankedValues {
  explicit RankedValues(int rules);
  void Sort();

  std::vector<double> values;
  std::vector<int> falling;
};

// The interval that each rule concludes. The least mean of the low ends is found as the greatest
// mean of their negatives.
struct Consequents {
  explicit Consequents(int rules) : negated_lows(rules), highs(rules) {}

  template <class IntervalOfRule>
  void Set(IntervalOfRule interval_of) {
    for (int r = 0; r < Count(highs.values); ++r) {
      const Range interval = interval_of(r);
      negated_lows.values[r] = -interval.low;
      highs.values[r] = interval.high;
    }
    negated_lows.Sort();
    highs.Sort();
  }

  RankedValues negated_lows;
  RankedValues highs;
};

// How strongly, at least and at most, each rule fires for one row.
class Firing {
 public:
  explicit Firing(int rules)
      : rules_(rules), logs_(2 * rules, 1, -kLargest), weights_(2 * rules, 1) {}

  // The logarithms of all lower strengths and then of all upper ones, of which one must be finite.
  // Call Normalize after setting them.
  Panel& logs() { return logs_; }
  const Panel& logs() const { return logs_; }
  void Normalize();

  // In place of both, from the strengths themselves; logs() is then out of date. False if some are
  // so small that only their logarithms would give the right answer.
  bool SetStrengths(const double* lower, const double* upper);
  bool underflows() const { return underflows_; }

  // Scaled so that all of them sum to 1. A rule's two together are its Nie-Tan share.
  double lower(int rule) const { return weights_(rule); }
  double upper(int rule) const { return weights_(rules_ + rule); }

  // Exact type reduction: the least and the greatest weighted mean that the strengths allow.
  Range Reduce(const Consequents& consequents) const;

 private:
  double GreatestMean(const RankedValues& ranked) const;
  double GreatestMeanFromLogs(const RankedValues& ranked) const;

  int rules_;
  Panel logs_;
  Panel weights_;
  bool underflows_ = false;
};

}  // namespace granular
