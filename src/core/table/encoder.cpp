#include "core/table/encoder.h"

#include <bit>

#include "core/base/archive.h"
#include "core/base/cancel.h"
#include "core/base/hash.h"
#include "core/base/spelling.h"
#include "core/table/table.h"

namespace granular {
namespace {

size_t SlotsForLevels(std::span<const Input> inputs) {
  size_t levels = 0;
  for (const Input& input : inputs) levels += input.levels.size();
  // With room to spare, most searches end at their first slot.
  return std::bit_ceil(2 * levels + std::min<size_t>(4 * levels, 1024) + 1);
}

uint64_t HashOfLevel(int input, std::string_view level) { return Hash(level) + SplitMix(0, input); }

}  // namespace

Encoder::Encoder(std::span<const Input> inputs, std::span<const Feature> features)
    : inputs_(inputs),
      features_(features),
      levels_(SlotsForLevels(inputs)),
      codes_(inputs.size()),
      scales_(Count(features)) {
  for (int i = 0; i < Count(inputs); ++i) {
    PollCancel();
    if (inputs[i].kind != ColumnKind::kNumber) coded_inputs_.push_back(i);
    for (const std::string& level : inputs[i].levels) SetCode(i, level, kSetsNoFeature);
  }
  for (int j = 0; j < Count(features); ++j) {
    const Feature& feature = features[j];
    Prepare(j);
    for (const std::string& level : feature.levels) {
      if (FeatureSetBy(feature.input, level) != kSetsNoFeature) {
        FailDocument("model", fmt::format("level {} must be one of its input's, and in one feature",
                                          Quoted(level)));
      }
      SetCode(feature.input, level, j);
    }
  }
}

void Encoder::Prepare(int feature) {
  const Feature& own = features_[feature];
  const Range range =
      ranges_.emplace_back(Range{own.Encode(own.range.low), own.Encode(own.range.high)});
  const std::array<double, FeatureScales::kSettings> settings = {
      own.log_shift ? ShiftedLog(own.fill, *own.log_shift) : own.fill,
      own.scaling.offset,
      own.scaling.scale,
      range.low,
      range.high,
      own.Encode(own.reach.low),
      own.Encode(own.reach.high)};
  for (int which = 0; which < Count(settings); ++which) {
    scales_.settings(feature, which) = settings[which];
  }
  const bool is_plain = own.kind == FeatureKind::kNumber && own.element == 0 && !own.log_shift &&
                        own.plausible == Range();
  std::vector<Link>& unusual = own.kind == FeatureKind::kLevels ? indicators_ : others_;
  (is_plain ? plain_ : unusual).push_back({feature, own.input});
}

inline size_t Encoder::SlotOf(uint64_t hash) const {
  const size_t mask = levels_.size() - 1;
  size_t slot = hash & mask;
  while (levels_[slot].hash != hash && levels_[slot].code != kUnknown) slot = (slot + 1) & mask;
  return slot;
}

void Encoder::SetCode(int input, std::string_view level, int code) {
  PollCancel();
  const uint64_t hash = HashOfLevel(input, level);
  levels_[SlotOf(hash)] = {hash, code};
}

int Encoder::FeatureSetBy(int input, std::string_view level) const {
  return levels_[SlotOf(HashOfLevel(input, level))].code;
}

// `code` is kMissing for a missing number too.
inline double Encoder::RawValue(int feature, double number, int code) const {
  switch (features_[feature].kind) {
    case FeatureKind::kNumber:
      return number;
    case FeatureKind::kLevels:
      return Indicator(feature, code);
    case FeatureKind::kMissing:
      return static_cast<double>(code == kMissing);
  }
  return kNaN;
}

// Of a category or an array.
int Encoder::CodeOf(int input, const Cell& cell) {
  if (cell.has_text()) {
    const int code = FeatureSetBy(input, BoundedLevel(cell.text, level_storage_));
    saw_new_level_ |= code == kUnknown && !inputs_[input].more_levels;
    return code;
  }
  if (cell.elements.empty()) return kMissing;
  if (Count(cell.elements) != inputs_[input].length) {
    throw Error(
        Fault::kBadData,
        fmt::format("column {} has an array of {} elements, and the model needs {}",
                    Quoted(inputs_[input].name), cell.elements.size(), inputs_[input].length),
        "Use NULL for an element that is missing.");
  }
  return kSetsNoFeature;
}

// What is to be scaled, for an array's element, a logarithm, a number that may be wild or the mark
// of a missing value.
double Encoder::OtherValue(int feature, const Cell& cell) {
  const Feature& own = features_[feature];
  int code = codes_[own.input];
  double number = cell.number;
  if (own.element > 0 && code != kMissing) number = cell.elements[own.element - 1];
  if (std::isfinite(number) && !own.plausible.Contains(number)) {
    if (own.kind == FeatureKind::kNumber) wild_.emplace_back(feature, own.Encode(number));
    number = kNaN;
  }
  if (!cell.has_text()) code = std::isfinite(number) ? kSetsNoFeature : kMissing;
  const double raw = RawValue(feature, number, code);
  return own.log_shift && std::isfinite(raw) ? ShiftedLog(raw, *own.log_shift) : raw;
}

bool Encoder::Encode(Row row) {
  double* raw = scales_.values.data();
  for (const Link link : plain_) raw[link.feature] = row[link.input].number;
  saw_new_level_ = false;
  wild_.clear();
  for (const int input : coded_inputs_) codes_[input] = CodeOf(input, row[input]);
  for (const Link link : indicators_)
    raw[link.feature] = Indicator(link.feature, codes_[link.input]);
  for (const Link link : others_) raw[link.feature] = OtherValue(link.feature, row[link.input]);
  const bool has_a_value = std::ranges::any_of(row.first(inputs_.size()), [](const Cell& cell) {
    return std::isfinite(cell.number) || cell.has_text() || !cell.elements.empty();
  });
  ScaleFeatures(scales_);
  return has_a_value;
}

std::span<const double> Encoder::WithWildValues() {
  if (wild_.empty()) return unclamped();
  with_wild_.assign(unclamped().begin(), unclamped().end());
  for (const auto& [feature, z] : wild_) with_wild_[feature] = z;
  return with_wild_;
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
