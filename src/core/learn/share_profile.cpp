#include "core/learn/share_profile.h"

#include "core/base/rounding.h"
#include "core/base/sort.h"

namespace granular {
namespace {

constexpr int kMostDigits = 5;

// An end that only stays within the extent with all its digits, such as 4.58961038961, passes it.
Range RoundNumbers(Range range, Range extent) {
  const Range within = RoundOutward(range, extent);
  const Range beyond = RoundOutward(range, Range());
  const auto is_short = [&](double end) {
    if (!(range.HalfWidth() > 0)) return true;
    return RoundToPower(end, LeadingPower(range.HalfWidth()) - kMostDigits) == end;
  };
  return {is_short(within.low) ? within.low : beyond.low,
          is_short(within.high) ? within.high : beyond.high};
}

// Times round to a whole day, hour, minute or second, whichever the range has dozens of.
Range RoundForUnit(Range range, Range extent, Unit unit) {
  if (unit == Unit::kPlain) return RoundNumbers(range, extent);
  for (const double step : {kSecondsPerDay, 3600.0, 60.0, 1.0}) {
    if (range.HalfWidth() < 10 * step) continue;
    return {ClampFinite(std::floor(range.low / step) * step),
            ClampFinite(std::ceil(range.high / step) * step)};
  }
  return unit == Unit::kInterval ? RoundNumbers(range, extent) : range;
}

// For each rule, the first value in this order at which more than `tail` of its weight has passed.
template <class Iterator>
std::vector<double> FirstPast(Iterator first, Iterator last, const Matrix& weights,
                              std::span<const double> totals, double tail) {
  std::vector<double> ends(totals.size(), first->first);
  std::vector<double> left;
  for (const double total : totals) left.push_back(tail * total);
  std::vector<int> open = Indices(Count(totals));
  for (; first != last && !open.empty(); ++first) {
    const std::span<const double> row = weights[first->second];
    std::erase_if(open, [&](int rule) {
      if ((left[rule] -= row[rule]) >= 0) return false;
      ends[rule] = first->first;
      return true;
    });
  }
  return ends;
}

}  // namespace

ShareProfile::ShareProfile(const Series& series, const Matrix& weights)
    : series_(series), weights_(weights), present_(weights.columns()), totals_(weights.columns()) {
  PollCancel();
  for (int i = 0; i < weights.rows(); ++i) {
    const bool is_missing = std::isnan(series.values[i]);
    if (!is_missing) sorted_.emplace_back(series.values[i], i);
    std::vector<double>& sums = is_missing ? totals_ : present_;
    std::ranges::transform(sums, weights[i], sums.begin(), std::plus());
  }
  std::ranges::transform(totals_, present_, totals_.begin(), std::plus());
  if (series.is_category()) return;
  SortCancellably(sorted_);
  for (const auto& [value, row] : sorted_) {
    passed_.push_back(std::reduce(weights[row].begin(), weights[row].end(), passed_.back()));
  }
}

std::vector<Range> ShareProfile::Ranges(double tail, Unit unit) const {
  PollCancel();
  const std::vector<double> lows =
      FirstPast(sorted_.begin(), sorted_.end(), weights_, present_, tail);
  const std::vector<double> highs =
      FirstPast(sorted_.rbegin(), sorted_.rend(), weights_, present_, tail);
  std::vector<Range> ranges;
  for (size_t r = 0; r < lows.size(); ++r) {
    const Range range = present_[r] > 0 ? Range{lows[r], highs[r]} : Range{lows[r], lows[r]};
    ranges.push_back(RoundForUnit(range, {sorted_.front().first, sorted_.back().first}, unit));
  }
  return ranges;
}

Grade ShareProfile::GradeOf(Range range) const {
  const auto value = &std::pair<double, int>::first;
  const auto passed = [&](auto place) { return passed_[place - sorted_.begin()]; };
  const double below = passed(std::ranges::lower_bound(sorted_, range.low, {}, value));
  const double above =
      passed_.back() - passed(std::ranges::upper_bound(sorted_, range.high, {}, value));
  if (above > 3 * below) return Grade::kLow;
  return below > 3 * above ? Grade::kHigh : Grade::kMedium;
}

}  // namespace granular
