#include "core/learn/cluster_features.h"

#include <map>

#include "core/base/cancel.h"
#include "core/base/random.h"
#include "core/learn/cluster_grain.h"
#include "core/learn/features.h"
#include "core/table/association.h"

namespace granular {
namespace {

constexpr size_t kShapeRows = 2048;
constexpr double kLeastExplained = 0.05;
constexpr double kLeastSkew = 2;
constexpr double kLeastFarSkew = 10;
// Values past a fence are a group if they are this share of the rows. Much wider than all other
// values together, they look like slips of units, and would drown the other clusters.
constexpr double kLeastFarShare = 0.005;
constexpr double kWidestFarGroup = 6;
constexpr int kLeastFarRows = 10;
constexpr double kMostFarWidths = 1e6;

// The first values that are not missing, sorted.
std::vector<double> Shape(const Series& series) {
  std::vector<double> values;
  for (size_t i = 0; i < series.values.size() && values.size() < kShapeRows; ++i) {
    if (!std::isnan(series.values[i])) values.push_back(series.values[i]);
  }
  return Sorted(values);
}

// For a column with no negative value whose upper tail is much the longer, or in which one value in
// fifty dwarfs the rest.
std::optional<double> LogShift(const Series& series) {
  const std::vector<double> sorted = Shape(series);
  const double step = LeastStep(sorted);
  if (step == 0 || sorted.front() < 0) return std::nullopt;
  const size_t inset = sorted.size() / 20;
  const double median = sorted[sorted.size() / 2];
  const double high = sorted[sorted.size() - 1 - inset];
  const bool is_skewed = high - median > kLeastSkew * (median - sorted[inset]);
  const bool has_giants = high > sorted[inset] &&
                          Quantile(sorted, 0.98) - high > kLeastFarSkew * (high - sorted[inset]);
  if (!is_skewed && !has_giants) return std::nullopt;
  const auto positive = std::ranges::upper_bound(sorted, 0.0);
  return std::max(step, positive[(sorted.end() - positive) / 20]);
}

void LeaveOutSparseInputs(const Plan& plan, Table& table) {
  std::vector<int64_t> present(table.inputs.size());
  for (const Series& series : table.series) {
    PollCancel();
    present[series.input] = std::max<int64_t>(
        present[series.input],
        std::ranges::count_if(series.values, [](double x) { return !std::isnan(x); }));
  }
  for (size_t i = 0; i < present.size(); ++i) {
    Input& input = table.inputs[i];
    if (!input.used || plan.NamedInOptions(input.name)) continue;
    input.used = 3 * present[i] >= std::ranges::max(present);
    if (!input.used) table.ignored[input.name] = "mostly missing";
  }
  std::erase_if(table.series, [&](const Series& each) { return !table.inputs[each.input].used; });
}

// The features that regressors would get, less those for gaps.
std::vector<Feature> ValueFeatures(Table& table, bool published) {
  // Levels are grouped by how the target differs among them, and a constant one groups none.
  table.target.values.assign(table.rows(), 0);
  std::vector<Feature> features = published ? LearnPublishedFeatures(table) : LearnFeatures(table);
  table.target.values.clear();
  std::erase_if(features, [](const Feature& each) { return each.kind == FeatureKind::kMissing; });
  return features;
}

// Scales a number by the range of a fixed number of rows, since that of a bell curve grows with
// their number. If it has only a few, evenly spaced values, returns the step between them instead.
std::optional<double> ScaleUnlessCoarse(const Series& series, Feature& feature) {
  if (feature.kind == FeatureKind::kLevels) return 1;
  std::vector<double> sorted = Shape(series);
  for (double& value : sorted) value = feature.range.Clamp(value);
  const Range range = sorted.front() < sorted.back() ? Extent(sorted) : feature.range;
  const double width = feature.scaling.scale = ClampFinite(2 * UnitScaling(range).scale);
  const double step = LeastStep(sorted);
  if (step == 0) return width;
  return width / step < kMostCoarseSteps ? std::optional(step) : std::nullopt;
}

// The extent of the values on one side of the fenced range, if they are a group that stands apart:
// not a few strays, a code such as -9999, or the rest of a heavy tail.
std::optional<Range> FarGroup(const Series& series, Range fenced, double side) {
  const double edge = side > 0 ? fenced.high : fenced.low;
  std::vector<double> far;
  std::ranges::copy_if(series.values, std::back_inserter(far),
                       [&](double x) { return side * x > side * edge; });
  far = Sorted(far);
  if (Count(far) < kLeastFarRows || LeastStep(far) == 0) return std::nullopt;
  const Range core{Quantile(far, 0.1), Quantile(far, 0.9)};
  const double half_gap = std::abs(core.Clamp(edge) / 2 - edge / 2);
  const double unit = fenced.HalfWidth();
  if (Count(far) < kLeastFarShare * Count(series.values) ||
      core.HalfWidth() > kWidestFarGroup * unit || half_gap < unit / 2 ||
      half_gap > kMostFarWidths * unit) {
    return std::nullopt;
  }
  std::erase_if(far, [&](double x) { return !core.Widened(2).Contains(x); });
  return Extent(far);
}

// The scale stays that of the other values, whose own clusters would otherwise shrink to a point.
void AdmitFarGroups(const Series& series, Feature& feature) {
  const Range fenced = feature.range;
  feature.range.low = FarGroup(series, fenced, -1).value_or(fenced).low;
  feature.range.high = FarGroup(series, fenced, 1).value_or(fenced).high;
}

// True if the histogram of the first values has a bin far below others on both sides of it.
bool HasValley(const Series& series, const Feature& feature) {
  constexpr double kLeastDepth = 3;  // in square roots of counts, whose noise is 1/2
  const std::vector<double> sorted = Shape(series);
  const double step = LeastStep(sorted);
  Random random(0);
  std::vector<double> places;
  places.reserve(sorted.size());
  for (const double value : sorted)
    places.push_back(Jittered(feature, feature.range.Clamp(value), step, random));
  const Scaling unit = UnitScaling(Extent(places));
  std::vector<double> counts(std::clamp(static_cast<int>(std::sqrt(Count(sorted))), 3, 32));
  for (const double place : places) {
    counts[std::clamp(static_cast<int>((unit.Apply(place) + 1) / 2 * Count(counts)), 0,
                      Count(counts) - 1)] += 1;
  }
  for (auto bin = counts.begin() + 1; bin + 1 < counts.end(); ++bin) {
    const double lower_peak =
        std::min(*std::max_element(counts.begin(), bin), *std::max_element(bin + 1, counts.end()));
    if (std::sqrt(lower_peak) - std::sqrt(*bin) > kLeastDepth) return true;
  }
  return false;
}

// A number with no valley that is unrelated to all other columns can hold no cluster, and many such
// would drown those that do.
void MuteNoise(const Table& table, const Associations& associations,
               std::span<Feature* const> numbers) {
  std::vector<Feature*> plain;
  for (Feature* feature : numbers) {
    PollCancel();
    if (!HasValley(table.series[table.SeriesOf(*feature)], *feature)) plain.push_back(feature);
  }
  if (plain.size() == numbers.size()) return;
  for (Feature* feature : plain) {
    if (associations.HasRelative(table.SeriesOf(*feature), 0)) continue;
    feature->scaling.scale = ClampFinite(feature->scaling.scale / kUnrelatedStep);
  }
}

// A feature that was learned from logarithms takes the column's own values from here on.
void TakeLogarithms(double shift, Feature& feature) {
  feature.log_shift = shift;
  for (double* value : {&feature.fill, &feature.range.low, &feature.range.high}) {
    *value = UndoShiftedLog(*value, shift);
  }
}

}  // namespace

std::vector<Feature> LearnClusterFeatures(const Plan& plan, Table& table) {
  if (plan.options.published) return ValueFeatures(table, true);
  LeaveOutSparseInputs(plan, table);
  Table warped = table;
  std::vector<std::optional<double>> shifts;
  for (Series& series : warped.series) {
    PollCancel();
    const bool may_be_skewed = !series.is_category() && !IsMoment(table.inputs[series.input].unit);
    const auto shift = shifts.emplace_back(may_be_skewed ? LogShift(series) : std::nullopt);
    if (!shift) continue;
    for (double& value : series.values) value = ShiftedLog(value, *shift);
  }
  std::vector<Feature> features = ValueFeatures(warped, false);
  table.inputs = warped.inputs;
  const Associations associations(table);
  std::map<int, bool> is_related;
  std::vector<Feature*> numbers;
  for (Feature& feature : features) {
    PollCancel();
    const int series = table.SeriesOf(feature);
    if (const std::optional<double> step = ScaleUnlessCoarse(warped.series[series], feature)) {
      if (!is_related.contains(series)) {
        is_related[series] =
            table.series.size() == 1 || associations.HasRelative(series, kLeastExplained);
      }
      feature.scaling.scale =
          ClampFinite(*step / (is_related[series] ? kFlagStep : kUnrelatedStep));
    } else {
      AdmitFarGroups(warped.series[series], feature);
      numbers.push_back(&feature);
    }
    if (shifts[series]) TakeLogarithms(*shifts[series], feature);
    feature.reach = feature.range;
  }
  // Segments of a given number may well have to cut through such columns.
  if (plan.options.method == Method::kFggca && !plan.options.clusters)
    MuteNoise(table, associations, numbers);
  return features;
}

}  // namespace granular
