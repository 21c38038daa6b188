#include "core/table/feature.h"

#include "core/base/archive.h"

namespace granular {

double ShiftedLog(double value, double shift) {
  return value < 0 ? ClampFinite(std::log(shift) + value / shift)
                   : std::log(ClampFinite(value + shift));
}

double UndoShiftedLog(double logarithm, double shift) {
  const double above_zero = logarithm - std::log(shift);
  return ClampFinite(above_zero < 0 ? above_zero * shift : std::exp(logarithm) - shift);
}

void Transfer(Archive& archive, Feature& feature) {
  archive.Field("input", feature.input);
  archive.Optional("element", feature.element);
  archive.Optional("kind", feature.kind, FeatureKind::kNumber);
  TransferScaling(archive, feature.scaling);
  archive.Optional("fill", feature.fill, feature.scaling.offset);
  if (feature.kind == FeatureKind::kLevels) {
    archive.Field("levels", feature.levels);
    archive.Require(!feature.levels.empty(), "levels", "must not be empty");
  } else {
    archive.Optional("plausible", feature.plausible);
  }
  if (feature.kind != FeatureKind::kNumber) return;
  archive.Field("log_shift", feature.log_shift);
  archive.Require(feature.log_shift.value_or(1) > 0, "log_shift", "must be above 0");
  archive.Optional("range", feature.range);
  archive.Optional("reach", feature.reach, feature.range);
  archive.Require(
      feature.reach.Contains(feature.range.low) && feature.reach.Contains(feature.range.high),
      "reach", "must contain the range");
}

std::string_view FeatureProblem(const Feature& feature, std::span<const Input> inputs) {
  if (feature.input >= Count(inputs) || !inputs[feature.input].used) return "names no used input";
  const Input& input = inputs[feature.input];
  if (feature.element < input.first_element() || feature.element > input.length) {
    return "names no element of its input";
  }
  const bool is_category = input.kind == ColumnKind::kCategory;
  if (feature.kind == (is_category ? FeatureKind::kNumber : FeatureKind::kLevels)) {
    return "is of a kind that does not suit its input";
  }
  return "";
}

}  // namespace granular
