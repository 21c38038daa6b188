#include "core/learn/wild_cells.h"

#include <fmt/core.h>

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/base/spelling.h"

namespace granular {
namespace {

constexpr int kShapeRows = 1024;
constexpr int kLeastDistinctValues = 8;
constexpr double kMostWildShare = 0.1;
// How wide the gap before wild values is, beside the range of the others. One value that repeats is
// more likely a code than a tail.
constexpr double kLeastGap = 3;
constexpr double kLeastGapBeforeCode = 1;
constexpr int kLeastRowsOfCode = 3;
constexpr double kLeastLogEvidence = 1;

// The middle of some values, which leaves out the wild ones and some of the others.
Range CoreOf(std::vector<double>& values) {
  const auto inset = std::lround(kMostWildShare * (Count(values) - 1));
  const auto at = [&](auto place) {
    std::nth_element(values.begin(), place, values.end());
    return *place;
  };
  return {at(values.begin() + inset), at(values.end() - 1 - inset)};
}

// Walks up from the top of `tame` to the first wide gap, and returns its middle. Signs are flipped
// for the walk down.
std::optional<double> FindGap(std::span<const double> values, double sign, Range tame) {
  const double near = tame.Widened(kLeastGapBeforeCode).high;
  std::vector<double> far;
  for (const double value : values) {
    const double x = sign * value;
    if (x > near) far.push_back(x);
    if (x <= near) tame.high = std::max(tame.high, x);
  }
  far = Sorted(far);
  for (int i = 0; i < Count(far); tame.high = far[i++]) {
    const bool is_code = far[i] == far.back() && Count(far) - i >= kLeastRowsOfCode;
    if (far[i] > tame.Widened(is_code ? kLeastGapBeforeCode : kLeastGap).high) {
      return Range{tame.high, far[i]}.Middle();
    }
  }
  return std::nullopt;
}

// The targets of rows in one column's far end, in the tail before it, and elsewhere.
struct Targets {
  std::vector<double> far;
  std::vector<double> tail;
  std::vector<double> others;  // with the tail
};

// The log of how much likelier the far rows' targets are among the tail's than among all.
double LabelEvidence(const Targets& targets, int labels) {
  const auto counts = [&](std::span<const double> some) {
    std::vector<double> result(labels);
    for (const double label : some) ++result[static_cast<int>(label)];
    return result;
  };
  const std::vector<double> in_tail = counts(targets.tail);
  const std::vector<double> in_all = counts(targets.others);
  double evidence = 0;
  for (const double label : targets.far) {
    const auto k = static_cast<int>(label);
    const double usual = (in_all[k] + 0.5) / Count(targets.others);
    evidence += std::log((in_tail[k] / usual + labels) / (Count(targets.tail) + labels));
  }
  return evidence;
}

double NumberEvidence(const Targets& targets) {
  const Range seen = Extent(targets.others);
  const auto within =
      std::ranges::count_if(targets.far, [&](double y) { return seen.Contains(y); });
  if (2 * within <= Count(targets.far)) return kInfinity;
  const Scaling all = StandardScaling(targets.others);
  const double lift = all.Apply(StandardScaling(targets.tail).offset);
  double evidence = 0;
  for (const double y : targets.far) evidence += lift * (all.Apply(seen.Clamp(y)) - lift / 2);
  return evidence;
}

// Far values are real if their targets carry on from those of the tail before them.
bool AreReal(const Series& series, const Series& target, double sign, double edge, double gap) {
  Targets targets;
  for (int i = 0; i < Count(series.values); ++i) {
    const double x = sign * series.values[i];
    (x > gap ? targets.far : targets.others).push_back(target.values[i]);
    if (x >= edge && x <= gap) targets.tail.push_back(target.values[i]);
  }
  const double evidence =
      target.is_category() ? LabelEvidence(targets, Count(target.levels)) : NumberEvidence(targets);
  return evidence > kLeastLogEvidence;
}

Range PlausibleRange(const Series& series, const Series& target) {
  std::vector<double> first(series.values.begin(),
                            series.values.begin() + std::min(Count(series.values), kShapeRows));
  std::erase_if(first, [](double x) { return std::isnan(x); });
  if (first.empty()) return {};
  const Range core = CoreOf(first);
  const auto end = [&](double sign, Range tame) {
    const std::optional<double> gap = FindGap(series.values, sign, tame);
    if (!gap) return sign * kLargest;
    std::erase_if(first, [&](double x) { return !core.Contains(x); });
    const bool is_wild = Count(Distinct(first)) >= kLeastDistinctValues &&
                         !AreReal(series, target, sign, tame.high, *gap);
    return sign * (is_wild ? *gap : kLargest);
  };
  return {end(-1, {-core.high, -core.low}), end(1, core)};
}

}  // namespace

std::vector<std::string> MaskWildCells(Table& table) {
  std::vector<std::string> notes;
  for (Series& series : table.series) {
    PollCancel();
    if (!series.is_category()) series.plausible = PlausibleRange(series, table.target);
    if (series.plausible == Range()) continue;
    const auto is_wild = [&](double x) { return !std::isnan(x) && !series.plausible.Contains(x); };
    notes.push_back(fmt::format(
        "treated {} as missing in {} of the rows used, because the value lies far apart from the "
        "rest of the column",
        Quoted(table.inputs[series.input].NameOf(series.element)),
        std::ranges::count_if(series.values, is_wild)));
    std::ranges::replace_if(series.values, is_wild, kNaN);
  }
  return notes;
}

}  // namespace granular
