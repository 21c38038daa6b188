#include "core/present/wording.h"

#include <fmt/core.h>

#include <chrono>

#include "core/base/grid.h"
#include "core/base/rounding.h"

namespace granular {
namespace {

constexpr int kListedLevels = 8;

struct TimeUnit {
  double seconds;
  const char* name;
};

// The largest unit that this span holds at least two of. Dates have nothing below a day.
TimeUnit TimeUnitFor(double seconds, Unit of) {
  if (of == Unit::kDate) seconds = std::max(seconds, 2 * kSecondsPerDay);
  for (const TimeUnit unit : {TimeUnit{365.25 * kSecondsPerDay, "year"},
                              {kSecondsPerDay, "day"},
                              {3600, "hour"},
                              {60, "minute"}}) {
    if (std::abs(seconds) >= 2 * unit.seconds) return unit;
  }
  return {1, "second"};
}

std::string NumberText(double value) {
  // Whole numbers keep all their digits, as do those that need more for a huge offset.
  const bool is_long = std::abs(value) >= 1e9;
  return is_long ? fmt::format("{}", value) : fmt::format("{:.12g}", value);
}

double TwoDigits(double value) {
  return value == 0 ? 0 : RoundToPower(value, LeadingPower(std::abs(value)) - 1);
}

std::string ClockText(double seconds) {
  const auto whole = static_cast<int>(seconds);
  std::string text = fmt::format("{:02}:{:02}", whole / 3600, whole / 60 % 60);
  return whole % 60 == 0 ? text : fmt::format("{}:{:02}", text, whole % 60);
}

std::string MomentText(double seconds, Unit unit) {
  constexpr double kMostDays = 1e7;  // std::chrono's years end at 32767
  const double days = std::floor(seconds / kSecondsPerDay + (unit == Unit::kDate ? 0.5 : 0));
  if (std::abs(days) > kMostDays) return fmt::format("year {:.0f}", 1970 + days / 365.2425);
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(static_cast<int>(days)))};
  const int year = static_cast<int>(date.year());
  std::string text =
      fmt::format("{:04}-{:02}-{:02}", year > 0 ? year : 1 - year,
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  const double time = seconds - days * kSecondsPerDay;
  if (unit != Unit::kDate && time >= 1) text += " " + ClockText(time);
  if (unit == Unit::kTimestampUtc) text += " UTC";
  return year > 0 ? text : text + " BC";
}

std::string IntervalText(double seconds) {
  if (seconds < 0) return "-" + IntervalText(-seconds);
  if (seconds < 60) return NumberText(seconds) + " seconds";
  const double days = std::floor(seconds / kSecondsPerDay);
  const double time = std::fmod(seconds, kSecondsPerDay);
  if (days == 0) return ClockText(time);
  return fmt::format("{} day{}{}", days, days == 1 ? "" : "s",
                     time < 1 ? "" : " " + ClockText(time));
}

}  // namespace

std::string ValueText(double value, Unit unit) {
  if (IsMoment(unit)) return MomentText(value, unit);
  if (unit == Unit::kTime) return ClockText(std::clamp(value, 0.0, kSecondsPerDay));
  return unit == Unit::kInterval ? IntervalText(value) : NumberText(value);
}

std::string RangeText(Range range, Unit unit) {
  const std::string low = ValueText(range.low, unit);
  const std::string high = ValueText(range.high, unit);
  return low == high ? low : fmt::format("{} to {}", low, high);
}

std::string EstimateText(double mean, Range range, Unit unit) {
  const double spread = std::max(range.HalfWidth(), std::abs(mean / 2 - range.low / 2));
  if (spread <= 1e-12 * std::abs(mean)) return ValueText(range.low, unit);
  const int power = LeadingPower(ClampFinite(2 * spread)) - 1;
  const int own = mean == 0 ? power : LeadingPower(std::abs(mean)) - 1;
  double rounded = RoundToPower(mean, std::clamp(own, power - 1, power));
  if (unit != Unit::kPlain && spread >= 10) {
    const double step = std::min(TimeUnitFor(spread / 5, unit).seconds, kSecondsPerDay);
    rounded = ClampFinite(std::round(mean / step) * step);
  }
  return fmt::format("about {} ({}{})", ValueText(rounded, unit),
                     range.low < range.high && range.Contains(rounded) ? "" : "mostly ",
                     RangeText(range, unit));
}

std::string ChangeText(double change, Unit unit) {
  const char* sign = change < 0 ? "-" : "+";
  const double size = ClampFinite(std::abs(change));
  if (unit == Unit::kPlain) return sign + NumberText(TwoDigits(size));
  const TimeUnit time = TimeUnitFor(size, unit);
  const double count = TwoDigits(size / time.seconds);
  return fmt::format("{}{} {}{}", sign, NumberText(count), time.name, count == 1 ? "" : "s");
}

std::string FactorText(double log_factor) {
  // Beyond this a factor only says that the outcome is all but certain.
  if (std::abs(log_factor) > std::log(1e4)) return log_factor > 0 ? "over x10000" : "under x0.0001";
  const double factor = std::exp(log_factor);
  const double distance = std::abs(factor - 1);
  const bool is_near_one = distance > 0 && distance < 0.5;
  return "x" + NumberText(is_near_one ? RoundToPower(factor, LeadingPower(distance) - 1)
                                      : TwoDigits(factor));
}

std::string PercentText(double share) {
  const double margin = 100 * std::min(share, 1 - share);
  const int power = margin >= 1 || margin < 0.001 ? 0 : LeadingPower(margin);
  return NumberText(RoundToPower(100 * share, power)) + "%";
}

std::string LevelsText(std::span<const std::string> levels, bool negated) {
  std::string text = negated ? "not " : "";
  if (levels.size() > 1) text = negated ? "none of " : "one of ";
  const int listed = Count(levels) > kListedLevels + 2 ? kListedLevels : Count(levels);
  for (int i = 0; i < listed; ++i) {
    // Quotes show where a value ends when it is empty, padded or has a comma.
    const std::string& level = levels[i];
    const bool is_plain = !level.empty() && level.front() != ' ' && level.back() != ' ' &&
                          level.find(", ") == std::string::npos;
    text += fmt::format("{0}{1}{2}{1}", i > 0 ? ", " : "", is_plain ? "" : "'", level);
  }
  return listed < Count(levels) ? fmt::format("{} or {} more", text, Count(levels) - listed) : text;
}

Step StepOf(const std::string& name, Unit unit, double spread, bool near_spread) {
  if (unit != Unit::kPlain) {
    const TimeUnit time = TimeUnitFor(spread, unit);
    return {time.seconds, fmt::format("per {} of {}", time.name, name)};
  }
  const int power = near_spread && (spread < 0.2 || spread >= 20) ? LeadingPower(spread) : 0;
  if (power == 0) return {1, "per " + name};
  const double size = std::pow(10.0, power);
  return {size, fmt::format("per {} {}", NumberText(RoundToPower(size, power)), name)};
}

}  // namespace granular
