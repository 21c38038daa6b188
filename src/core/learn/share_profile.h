#pragma once

#include <vector>

#include "core/model/portrait.h"
#include "core/table/table.h"

namespace granular {

// How each rule's weight is spread over the values of one series. `weights` has a row for each of
// the series' rows and a column for each rule; both must outlive it.
class ShareProfile {
 public:
  ShareProfile(const Series& series, const Matrix& weights);

  const Series& series() const { return series_; }

  // The share of a rule's weight that lies on missing values.
  double MissingShare(int rule) const { return 1 - present_[rule] / totals_[rule]; }

  // For each rule, the range that leaves out `tail` of its weight at either end, rounded outward
  // for printing. The series must have a value.
  std::vector<Range> Ranges(double tail, Unit unit) const;

  // Low if far more rows lie above the range than below it, and high if the reverse.
  Grade GradeOf(Range range) const;

 private:
  const Series& series_;
  const Matrix& weights_;
  std::vector<std::pair<double, int>> sorted_;  // value and row
  std::vector<double> passed_ = {0};            // the weight before each place in sorted_
  std::vector<double> present_;
  std::vector<double> totals_;
};

}  // namespace granular
