#include "core/learn/cluster_features.h"

#include "core/base/cancel.h"
#include "core/base/random.h"
#include "core/learn/features.h"

namespace granular {
namespace {

constexpr size_t kShapeRows = 2048;
// A change of level is as far as this share of a number's range.
constexpr double kFlagStep = 0.25;
constexpr double kLeastSkew = 2;

// The first values that are not missing, sorted.
std::vector<double> Shape(const Series& series) {
  std::vector<double> values;
  for (size_t i = 0; i < series.values.size() && values.size() < kShapeRows; ++i) {
    if (!std::isnan(series.values[i])) values.push_back(series.values[i]);
  }
  return Sorted(values);
}

// The smallest gap between sorted values; 0 unless three or more differ.
double StepOf(std::vector<double> sorted) {
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  if (sorted.size() < 3) return 0;
  double step = kLargest;
  for (size_t i = 1; i < sorted.size(); ++i) step = std::min(step, sorted[i] - sorted[i - 1]);
  return step;
}

// For a column with no negative value whose upper tail is much the longer.
std::optional<double> LogShift(const Series& series) {
  const std::vector<double> sorted = Shape(series);
  const double step = StepOf(sorted);
  if (step == 0 || sorted.front() < 0) return std::nullopt;
  const size_t inset = sorted.size() / 20;
  const double median = sorted[sorted.size() / 2];
  if (sorted[sorted.size() - 1 - inset] - median <= kLeastSkew * (median - sorted[inset])) {
    return std::nullopt;
  }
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

// By the range of a fixed number of rows, since that of a bell curve grows with their number.
void ScaleByRange(const Series& series, Feature& feature) {
  std::vector<double> sorted = Shape(series);
  for (double& value : sorted) value = feature.range.Clamp(value);
  const Range range = sorted.front() < sorted.back() ? Extent(sorted) : feature.range;
  const double width = 2 * UnitScaling(range).scale;
  feature.scaling.scale = ClampFinite(StepOf(sorted) > 0 ? width : width / kFlagStep);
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
  for (Feature& feature : features) {
    PollCancel();
    if (feature.kind == FeatureKind::kLevels) {
      feature.scaling.scale = 1 / kFlagStep;
      continue;
    }
    const int series = table.SeriesOf(feature);
    ScaleByRange(warped.series[series], feature);
    feature.log_shift = shifts[series];
    if (feature.log_shift) {
      for (double* value : {&feature.fill, &feature.range.low, &feature.range.high}) {
        *value = UndoShiftedLog(*value, *feature.log_shift);
      }
    }
    feature.reach = feature.range;
  }
  return features;
}

Grain MeasureGrain(std::span<const Feature> features, const Matrix& z, uint64_t seed) {
  Grain grain;
  std::vector<double> steps;
  std::vector<double> values(z.rows());
  for (int j = 0; j < z.columns(); ++j) {
    PollCancel();
    if (features[j].kind != FeatureKind::kNumber) continue;
    for (int i = 0; i < z.rows(); ++i) values[i] = features[j].Decode(z[i][j]);
    const double step = StepOf(Sorted(values));
    if (step == 0) continue;
    grain.smooth.push_back(j);
    steps.push_back(step);
  }
  grain.jitter = Matrix(z.rows(), Count(steps));
  Random random(seed);
  for (int i = 0; i < z.rows(); ++i) {
    PollCancel();
    for (int k = 0; k < Count(steps); ++k) {
      const Feature& feature = features[grain.smooth[k]];
      const double from = z[i][grain.smooth[k]];
      const double moved = feature.Decode(from) + steps[k] * (random.Uniform() - 0.5);
      grain.jitter[i][k] = feature.Encode(ClampFinite(moved)) - from;
    }
  }
  return grain;
}

}  // namespace granular
