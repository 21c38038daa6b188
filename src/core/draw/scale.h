#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/table/column.h"

namespace granular::draw {

inline Range Hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

struct Tick {
  double value;
  std::string text;
};

// Lays values along an axis: from share 0 at its start to share 1 at its end.
class Scale {
 public:
  // A range that is too narrow to divide is widened. With a shift, ln(value + shift) is spread
  // evenly.
  explicit Scale(Range range, Unit unit = Unit::kPlain, std::optional<double> log_shift = {});

  // The values are the indices of the names.
  explicit Scale(std::vector<std::string> names);

  // With ticks in percent.
  static Scale OfShares(Range range = {0, 1});

  Range range() const { return range_; }
  bool has_names() const { return !names_.empty(); }
  const std::vector<std::string>& names() const { return names_; }

  // A value far beyond an end, even an infinite one, gets a share not far beyond it.
  double ShareOf(double value) const;
  double ValueAt(double share) const;

  // This many values at even steps from end to end, or the index of each name.
  std::vector<double> Steps(int count) const;

  // Every name, or at most this many round values.
  std::vector<Tick> Ticks(int most) const;

  // A value of the range, to the digits that one could read off the axis.
  std::string TextOf(double value) const;

 private:
  double Warped(double value) const;
  std::string RoundText(double value) const;
  std::vector<Tick> EvenTicks(double least_step) const;

  Range range_;
  Unit unit_ = Unit::kPlain;
  std::optional<double> log_shift_;
  std::vector<std::string> names_;
  bool in_percent_ = false;
};

// As ValueText, with the digits of a whole number in groups.
std::string AmountText(double value, Unit unit);

}  // namespace granular::draw
