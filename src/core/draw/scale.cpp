#include "core/draw/scale.h"

#include <fmt/core.h>

#include <chrono>

#include "core/base/grid.h"
#include "core/base/rounding.h"
#include "core/draw/markup.h"
#include "core/present/wording.h"
#include "core/table/feature.h"

namespace granular::draw {
namespace {

constexpr double kMinute = 60;
constexpr double kHour = 3600;
constexpr double kMonth = 30.436875 * kSecondsPerDay;

bool CanBeDivided(Range range) {
  return range.HalfWidth() > std::max(1e-290, 1e-14 * std::abs(range.Middle()));
}

Range Divisible(Range range) {
  if (CanBeDivided(range)) return range;
  const double middle = range.Middle();
  const double margin = std::max(1.0, 1e-9 * std::abs(middle));
  return {ClampFinite(middle - margin), ClampFinite(middle + margin)};
}

// The least of 1, 2, 5, 10, 20 ... that is at least this.
double RoundStep(double least) {
  const double power = std::pow(10.0, LeadingPower(least));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return ClampFinite(factor * power);
  }
  return ClampFinite(10 * power);
}

double ClockStep(double least) {
  if (least < 1) return RoundStep(least);
  for (const double step :
       {1.0, 2.0, 5.0, 15.0, 30.0, kMinute, 2 * kMinute, 5 * kMinute, 15 * kMinute, 30 * kMinute,
        kHour, 2 * kHour, 3 * kHour, 6 * kHour, 12 * kHour, kSecondsPerDay}) {
    if (step >= least) return step;
  }
  return ClampFinite(kSecondsPerDay * RoundStep(least / kSecondsPerDay));
}

std::vector<double> Multiples(Range range, double step) {
  std::vector<double> values;
  const double first = std::ceil(range.low / step - 1e-9);
  const auto count = static_cast<int>(std::floor(range.high / step + 1e-9) - first) + 1;
  values.reserve(std::max(count, 0));
  for (int i = 0; i < count; ++i) values.push_back(ClampFinite((first + i) * step) + 0.0);
  return values;
}

// At the starts of months or years. The range must lie within the years 1 to 9999.
std::vector<Tick> CalendarTicks(Range range, double least) {
  const double months = least / kMonth;
  double step = 12 * RoundStep(std::max(months / 12, 1.0));
  for (const double shorter : {6, 3, 2, 1}) step = months <= shorter ? shorter : step;
  constexpr double kEpoch = 1970 * 12;
  std::vector<Tick> ticks;
  for (const double each :
       Multiples({range.low / kMonth + kEpoch - 1, range.high / kMonth + kEpoch + 1}, step)) {
    const int year = static_cast<int>(each) / 12;
    const int month = static_cast<int>(each) % 12 + 1;
    const std::chrono::sys_days day = std::chrono::year(year) / month / 1;
    const double value = static_cast<double>(day.time_since_epoch().count()) * kSecondsPerDay;
    if (!range.Contains(value)) continue;
    ticks.push_back(
        {value, step < 12 ? fmt::format("{:04}-{:02}", year, month) : fmt::format("{:04}", year)});
  }
  return ticks;
}

// The roundest number within this distance of a value.
double RoundestNear(double value, double distance) {
  if (std::abs(value) <= distance) return 0;
  for (int power = LeadingPower(std::abs(value));; --power) {
    const double rounded = RoundToPower(value, power);
    if (std::abs(rounded - value) <= distance) return rounded;
  }
}

}  // namespace

std::string AmountText(double value, Unit unit) {
  return unit == Unit::kPlain && std::abs(value) < 1e15 && value == std::floor(value)
             ? Grouped(static_cast<int64_t>(value))
             : ValueText(value, unit);
}

Scale::Scale(Range range, Unit unit, std::optional<double> log_shift)
    : range_(Divisible(range)), unit_(unit), log_shift_(log_shift) {
  if (!CanBeDivided({Warped(range_.low), Warped(range_.high)})) log_shift_.reset();
}

Scale::Scale(std::vector<std::string> names)
    : range_{-0.5, Count(names) - 0.5}, names_(std::move(names)) {}

Scale Scale::OfShares(Range range) {
  Scale scale(range);
  scale.in_percent_ = true;
  return scale;
}

double Scale::Warped(double value) const {
  return log_shift_ ? ShiftedLog(value, *log_shift_) : value;
}

double Scale::ShareOf(double value) const {
  const Range ends{Warped(range_.low), Warped(range_.high)};
  return std::clamp((Warped(ClampFinite(value)) / 2 - ends.low / 2) / ends.HalfWidth(), -1.0, 2.0);
}

double Scale::ValueAt(double share) const {
  if (share <= 0 || share >= 1) return share <= 0 ? range_.low : range_.high;
  const double warped = std::lerp(Warped(range_.low), Warped(range_.high), share);
  return range_.Clamp(log_shift_ ? UndoShiftedLog(warped, *log_shift_) : warped);
}

std::vector<double> Scale::Steps(int count) const {
  std::vector<double> values(has_names() ? Count(names_) : count);
  for (int i = 0; i < Count(values); ++i) values[i] = has_names() ? i : ValueAt(i / (count - 1.0));
  return values;
}

std::string Scale::RoundText(double value) const {
  if (in_percent_) return PercentText(value);
  // Years have four digits, and no comma.
  return std::max(-range_.low, range_.high) < 1e4 ? ValueText(value, unit_)
                                                  : AmountText(value, unit_);
}

std::vector<Tick> Scale::EvenTicks(double least_step) const {
  std::vector<Tick> ticks;
  if (unit_ == Unit::kPlain) {
    const bool seems_whole = range_.low == std::floor(range_.low) &&
                             range_.high == std::floor(range_.high) && range_.HalfWidth() >= 1;
    const double step = RoundStep(std::max(least_step, seems_whole ? 1.0 : 0.0));
    for (const double multiple : Multiples(range_, step)) {
      const double value = RoundToPower(multiple, LeadingPower(step));
      ticks.push_back({value, RoundText(value)});
    }
    return ticks;
  }
  const double finest = unit_ == Unit::kDate ? kSecondsPerDay : 1;
  const double step =
      ClockStep(unit_ == Unit::kInterval ? least_step : std::max(least_step, finest));
  for (const double value : Multiples(range_, step)) {
    // Only the first tick of a day needs its date.
    const double time = value - kSecondsPerDay * std::floor(value / kSecondsPerDay);
    const bool is_same_day = IsMoment(unit_) && !ticks.empty() && time >= step;
    ticks.push_back({value, is_same_day ? ValueText(time, Unit::kTime) : RoundText(value)});
  }
  return ticks;
}

std::vector<Tick> Scale::Ticks(int most) const {
  constexpr Range kCalendar{-62e9, 253e9};
  std::vector<Tick> ticks;
  for (const std::string& name : names_) ticks.push_back({static_cast<double>(ticks.size()), name});
  if (has_names()) return ticks;

  const double least = ClampFinite(range_.HalfWidth() / (most - 0.01) * 2);
  if (log_shift_) {
    for (int i = 0; i < most; ++i) {
      const double value = ValueAt((i + 0.4) / most);
      const double round = RoundestNear(value, value - ValueAt((i + 0.15) / most));
      if (range_.Contains(round)) ticks.push_back({round, RoundText(round)});
    }
  } else if (IsMoment(unit_) && least > 20 * kSecondsPerDay && kCalendar.Contains(range_.low) &&
             kCalendar.Contains(range_.high)) {
    ticks = CalendarTicks(range_, least);
  } else {
    ticks = EvenTicks(least);
  }
  if (ticks.empty()) ticks.push_back({ValueAt(0.5), TextOf(ValueAt(0.5))});
  return ticks;
}

std::string Scale::TextOf(double value) const {
  if (has_names()) return names_.at(static_cast<size_t>(value));
  if (unit_ != Unit::kPlain) return ValueText(value, unit_);
  return RoundText(RoundToPower(value, LeadingPower(range_.HalfWidth()) - 2));
}

}  // namespace granular::draw
