#include "core/table/encoder.h"

#include "core/base/archive.h"
#include "core/base/cancel.h"
#include "core/base/spelling.h"
#include "core/table/table.h"

namespace granular {

Encoder::Encoder(std::span<const Input> inputs, std::span<const Feature> features)
    : inputs_(inputs),
      features_(features),
      level_features_(inputs.size()),
      codes_(inputs.size()),
      unclamped_(features.size()),
      for_conditions_(features.size()),
      for_lines_(features.size()),
      with_gaps_(features.size()) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    PollCancel();
    for (const std::string& level : inputs[i].levels) level_features_[i][level] = kSetsNoFeature;
  }
  for (int j = 0; j < Count(features); ++j) {
    const Feature& feature = features[j];
    ranges_.push_back({feature.Encode(feature.range.low), feature.Encode(feature.range.high)});
    reaches_.push_back({feature.Encode(feature.reach.low), feature.Encode(feature.reach.high)});
    for (const std::string& level : feature.levels) {
      if (FeatureSetBy(feature.input, level) != kSetsNoFeature) {
        FailDocument("model", fmt::format("level {} must be one of its input's, and in one feature",
                                          Quoted(level)));
      }
      level_features_[feature.input][level] = j;
    }
  }
}

int Encoder::FeatureSetBy(int input, std::string_view level) const {
  const auto found = level_features_[input].find(level);
  return found == level_features_[input].end() ? kUnknown : found->second;
}

// `code` is kMissing for a missing number too.
inline double Encoder::RawValue(int feature, double number, int code) const {
  switch (features_[feature].kind) {
    case FeatureKind::kNumber:
      return number;
    case FeatureKind::kLevels:
      return code == kUnknown || code == kMissing ? kNaN : static_cast<double>(code == feature);
    case FeatureKind::kMissing:
      return static_cast<double>(code == kMissing);
  }
  return kNaN;
}

bool Encoder::Encode(Row row) {
  bool any_value = false;
  saw_new_level_ = false;
  for (int i = 0; i < Count(inputs_); ++i) {
    const Cell& cell = row[i];
    if (cell.has_text()) {
      codes_[i] = FeatureSetBy(i, BoundedLevel(cell.text, level_storage_));
      saw_new_level_ |= codes_[i] == kUnknown && !inputs_[i].more_levels;
    } else if (cell.elements.empty()) {
      codes_[i] = std::isfinite(cell.number) ? kSetsNoFeature : kMissing;
    } else if (Count(cell.elements) == inputs_[i].length) {
      codes_[i] = kSetsNoFeature;
    } else {
      throw Error(Fault::kBadData,
                  fmt::format("column {} has an array of {} elements, and the model needs {}",
                              Quoted(inputs_[i].name), cell.elements.size(), inputs_[i].length),
                  "Use NULL for an element that is missing.");
    }
    any_value |= codes_[i] != kMissing;
  }
  for (int j = 0; j < Count(features_); ++j) {
    const Feature& feature = features_[j];
    const Cell& cell = row[feature.input];
    double number = cell.number;
    int code = codes_[feature.input];
    if (feature.element > 0 && code != kMissing) {
      number = cell.elements[feature.element - 1];
      if (!std::isfinite(number)) code = kMissing;
    }
    const double raw = RawValue(j, number, code);
    const double z = feature.Encode(raw);
    unclamped_[j] = z;
    for_conditions_[j] = ranges_[j].Clamp(z);
    for_lines_[j] = reaches_[j].Clamp(z);
    with_gaps_[j] = std::isfinite(raw) ? for_conditions_[j] : kNaN;
  }
  return any_value;
}

std::vector<double> Encoder::RawValues(int feature, const Table& table, int first_row) const {
  PollCancel();
  const Series& series = table.series[table.SeriesOf(features_[feature])];
  std::vector<int> codes;
  codes.reserve(series.levels.size());
  for (const std::string& level : series.levels) codes.push_back(FeatureSetBy(series.input, level));
  std::vector<double> values(series.values.begin() + first_row, series.values.end());
  for (double& value : values) {
    int code = std::isnan(value) ? kMissing : kSetsNoFeature;
    if (!codes.empty() && code != kMissing) code = codes[static_cast<size_t>(value)];
    value = RawValue(feature, value, code);
  }
  return values;
}

std::vector<double> Encoder::EncodeUnclamped(int feature, const Table& table, int first_row) const {
  std::vector<double> values = RawValues(feature, table, first_row);
  for (double& value : values) value = features_[feature].Encode(value);
  return values;
}

Matrix Encoder::EncodeTableWithGaps(const Table& table) const {
  Matrix z = EncodeTable(table);
  for (int j = 0; j < z.columns(); ++j) {
    const std::vector<double> values = RawValues(j, table, 0);
    for (int i = 0; i < z.rows(); ++i) z[i][j] = std::isnan(values[i]) ? kNaN : z[i][j];
  }
  return z;
}

Matrix Encoder::EncodeTable(const Table& table) const {
  Matrix z(table.rows(), Count(features_));
  for (int j = 0; j < z.columns(); ++j) {
    const std::vector<double> values = EncodeUnclamped(j, table);
    for (int i = 0; i < z.rows(); ++i) z[i][j] = ranges_[j].Clamp(values[i]);
  }
  return z;
}

}  // namespace granular
