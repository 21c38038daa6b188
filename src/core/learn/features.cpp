#include "core/learn/features.h"

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/learn/levels.h"
#include "core/optimize/ridge.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

constexpr size_t kShapeRows = 4096;
constexpr int kTrendRows = 16384;
constexpr double kFenceWidths = 2;
// Lines are followed this share of an input's range past either end of it.
constexpr double kReach = 0.5;

// Budgets that all categories share, and the most that one of them gets.
constexpr int kLevelFeatures = 1024;
constexpr int kMostLevelFeatures = 32;
constexpr int kKnownLevels = 65536;
constexpr int kMostKnownLevels = 4096;

// Made from the values that lie 1/parts of the way in from each end.
Range Fence(std::span<const double> sorted, size_t parts) {
  const size_t inset = (sorted.size() + parts - 1) / parts;
  if (2 * inset + 1 >= sorted.size()) return {};
  const Range core{sorted[inset], sorted[sorted.size() - 1 - inset]};
  return core.low < core.high ? core.Widened(kFenceWidths) : Range();
}

Feature FeatureOf(const Series& series, FeatureKind kind) {
  Feature feature;
  feature.input = series.input;
  feature.element = series.element;
  feature.kind = kind;
  feature.plausible = series.plausible;
  return feature;
}

// 0/1 features keep the scale 1/2 however rare they are, so that a rare one is not magnified.
template <class Predicate>
Feature Indicator(const Series& series, FeatureKind kind, Predicate is_set) {
  WeightedMean share;
  for (const double value : series.values) {
    if (kind == FeatureKind::kMissing || !std::isnan(value)) share.Add(is_set(value) ? 1 : 0, 1);
  }
  Feature feature = FeatureOf(series, kind);
  feature.scaling = {share.value(), 0.5};
  feature.fill = share.value();
  return feature;
}

// The series must vary.
Feature NumberFeature(const Series& series, bool fenced) {
  std::vector<double> sorted;
  for (size_t i = 0; i < series.values.size() && sorted.size() < kShapeRows; ++i) {
    if (!std::isnan(series.values[i])) sorted.push_back(series.values[i]);
  }
  sorted = Sorted(sorted);
  Feature feature = FeatureOf(series, FeatureKind::kNumber);
  feature.fill = Quantile(sorted, 0.5);
  const Range extent = feature.range = Extent(series.values);
  const Range by_rows = Fence(sorted, 100);
  const Range by_values = Fence(Distinct(sorted), 20);
  const Range fence{std::max(by_rows.low, by_values.low), std::min(by_rows.high, by_values.high)};

  std::vector<double> values = series.values;
  if (fenced && !(fence.Contains(extent.low) && fence.Contains(extent.high))) {
    std::erase_if(values, [&](double x) { return !fence.Contains(x); });
    if (const Range inside = Extent(values); inside.low < inside.high) feature.range = inside;
    values = series.values;
  }
  bool two_valued = true;
  for (double& x : values) {
    x = feature.range.Clamp(std::isnan(x) ? feature.fill : x);
    two_valued &= x == feature.range.low || x == feature.range.high;
  }
  feature.scaling = StandardScaling(values);
  if (two_valued) feature.scaling.scale = UnitScaling(feature.range).scale;
  // Past a fence, the rules have already learned what to answer.
  feature.reach = feature.range.Widened(kReach);
  if (extent.low < feature.range.low) feature.reach.low = feature.range.low;
  if (extent.high > feature.range.high) feature.reach.high = feature.range.high;
  return feature;
}

void AddLevelFeatures(Table& table, const Series& series, int categories,
                      std::vector<Feature>& features) {
  std::vector<int> by_count = LevelsByCount(series);
  Input& input = table.inputs[series.input];
  const int known = std::min(kKnownLevels / categories, kMostKnownLevels);
  input.more_levels = Count(by_count) > known || ExpectsNewLevels(series);
  by_count.resize(std::min(Count(by_count), known));
  input.levels.clear();
  for (const int level : by_count) input.levels.push_back(series.levels[level]);

  const int most = std::clamp(kLevelFeatures / categories, 1, kMostLevelFeatures);
  const int rows = table.rows() - ValidationRows(table.rows());
  for (std::vector<int>& group : GroupLevels(series, by_count, table.target, rows, most)) {
    PollCancel();
    std::ranges::sort(group);
    features.push_back(Indicator(series, FeatureKind::kLevels, [&](double level) {
      return std::ranges::binary_search(group, static_cast<int>(level));
    }));
    for (const int level : group) features.back().levels.push_back(series.levels[level]);
  }
}

}  // namespace

std::vector<Feature> LearnFeatures(Table& table) {
  const auto is_missing = [](double value) { return std::isnan(value); };
  const auto categories =
      static_cast<int>(std::ranges::count_if(table.series, &Series::is_category));
  std::vector<Feature> features;
  for (const Series& series : table.series) {
    PollCancel();
    if (series.is_category()) {
      AddLevelFeatures(table, series, categories, features);
    } else if (const Range extent = Extent(series.values); extent.low < extent.high) {
      features.push_back(NumberFeature(series, true));
    }
    const auto gaps = std::ranges::count_if(series.values, is_missing);
    if (gaps > 0 && gaps < table.rows()) {
      features.push_back(Indicator(series, FeatureKind::kMissing, is_missing));
    }
  }
  return features;
}

std::vector<Feature> LearnPublishedFeatures(Table& table) {
  std::vector<Feature> features = LearnFeatures(table);
  for (Feature& feature : features) {
    const bool is_number = feature.kind == FeatureKind::kNumber;
    feature.scaling =
        UnitScaling(is_number ? Extent(table.series[table.SeriesOf(feature)].values) : Range{0, 1});
    feature.range = feature.reach = Range();
  }
  return features;
}

void UnfenceTrends(const Table& table, std::span<const double> y, std::vector<Feature>& features) {
  std::vector<int> fenced;
  for (int j = 0; j < Count(features); ++j) {
    const Feature& feature = features[j];
    if (feature.kind != FeatureKind::kNumber) continue;
    const Range extent =
        feature.scaling.Apply(Extent(table.series[table.SeriesOf(feature)].values));
    const bool is_absurd = std::max(-extent.low, extent.high) > 1e6;
    if (extent != feature.scaling.Apply(feature.range) && !is_absurd) fenced.push_back(j);
  }
  const int d = Count(features);
  if (fenced.empty() || d + Count(fenced) > kMaxRidgeFeatures) return;

  // One regression on the clamped features and on what the clamping cut off.
  const Encoder encoder(table.inputs, features);
  const Matrix clamped = encoder.EncodeTable(table);
  Matrix design(std::min(table.rows(), kTrendRows), d + Count(fenced));
  for (int i = 0; i < design.rows(); ++i) std::ranges::copy(clamped[i], design[i].begin());
  std::vector<double> spreads;
  for (int k = 0; k < Count(fenced); ++k) {
    std::vector<double> excess = encoder.EncodeUnclamped(fenced[k], table);
    excess.resize(design.rows());
    for (int i = 0; i < design.rows(); ++i) excess[i] -= clamped[i][fenced[k]];
    spreads.push_back(StandardScaling(excess).scale);
    for (int i = 0; i < design.rows(); ++i) design[i][d + k] = excess[i] / spreads[k];
  }
  const std::vector<double> slopes =
      Ridge(design, y, std::span(table.weights).first(design.rows()));
  for (int k = 0; k < Count(fenced); ++k) {
    Feature& feature = features[fenced[k]];
    const double ratio = slopes[d + k] / spreads[k] / slopes[fenced[k]];
    if (ratio > 0.5 && ratio < 2)
      feature = NumberFeature(table.series[table.SeriesOf(feature)], false);
  }
}

}  // namespace granular
