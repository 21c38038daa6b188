#include "core/export/sql_features.h"

#include <set>

#include "core/export/sql_text.h"

namespace granular {
namespace {

// The values that the lines follow, short of those whose scaling could overflow.
Range SafeReach(const Feature& feature) {
  return {feature.reach.Clamp(std::nextafter(feature.Decode(-2 * kMaxMagnitude), -kInfinity)),
          feature.reach.Clamp(std::nextafter(feature.Decode(2 * kMaxMagnitude), kInfinity))};
}

std::string Scaled(std::string_view x, Scaling scaling) {
  const double offset = std::abs(scaling.offset) < kNegligible * scaling.scale ? 0 : scaling.offset;
  if (std::abs(offset) < 1e290) return fmt::format("{} / {}", Minus(x, offset), scaling.scale);
  return fmt::format("{} / {} * 2", Minus(fmt::format("{} / 2", x), offset / 2), scaling.scale);
}

}  // namespace

SqlFeatures::SqlFeatures(const Model& model, SqlRow& row, SqlSteps& steps)
    : inputs_(model.inputs), features_(model.features), row_(row), steps_(steps) {}

std::string SqlFeatures::Number(int j) {
  const Feature& feature = features_[j];
  // Features of one number share its reading, so the finest of them says what is negligible.
  double scale = kLargest;
  for (const Feature& other : features_) {
    if (other.input != feature.input || other.element != feature.element) continue;
    if (other.kind != FeatureKind::kNumber) continue;
    scale = std::min(scale, other.log_shift.value_or(other.scaling.scale));
  }
  std::string number = row_.Number(feature.input, feature.element, scale < kLargest ? scale : 1);
  if (feature.plausible == Range()) return number;
  return fmt::format("CASE WHEN {0} BETWEEN {1} AND {2} THEN {0} END", number,
                     SqlFloat(feature.plausible.low), SqlFloat(feature.plausible.high));
}

std::string SqlFeatures::Code(int input) {
  std::string name = fmt::format("code{}", input + 1);
  if (steps_.Has(name)) return name;
  std::set<std::string_view> in_features;
  std::string cases;
  for (int j = 0; j < Count(features_); ++j) {
    const Feature& feature = features_[j];
    if (feature.input != input || feature.kind != FeatureKind::kLevels) continue;
    cases += fmt::format(" WHEN {} THEN {}", row_.IsOneOf(input, feature.levels), j + 1);
    in_features.insert(feature.levels.begin(), feature.levels.end());
  }
  Strings others = inputs_[input].levels;
  std::erase_if(others, [&](const std::string& level) { return in_features.contains(level); });
  if (!others.empty()) cases += fmt::format(" WHEN {} THEN 0", row_.IsOneOf(input, others));
  return steps_.Let(name, fmt::format("CASE{} END", cases));
}

template <class Encode>
std::string SqlFeatures::Indicator(int j, Encode encode) {
  const Feature& feature = features_[j];
  const auto constant = [&](double raw) { return SqlFloat(encode(raw)); };
  if (feature.kind == FeatureKind::kLevels) {
    return fmt::format("CASE {} = {} WHEN true THEN {} WHEN false THEN {} ELSE {} END",
                       Code(feature.input), j + 1, constant(1), constant(0),
                       constant(feature.fill));
  }
  const bool is_category = inputs_[feature.input].kind == ColumnKind::kCategory;
  return fmt::format("CASE WHEN {} IS NULL THEN {} ELSE {} END",
                     is_category ? row_.Level(feature.input) : Number(j), constant(1), constant(0));
}

std::string SqlFeatures::Unscaled(int j) {
  const Feature& feature = features_[j];
  if (feature.kind != FeatureKind::kNumber) return Indicator(j, std::identity());
  std::string x =
      Clamped(fmt::format("coalesce({}, {})", Number(j), feature.fill), SafeReach(feature));
  if (!feature.log_shift) return x;
  return fmt::format("CASE WHEN {0} < 0 THEN {2} + {0} / {1} ELSE ln({0} + {1}) END",
                     steps_.Let(fmt::format("filled{}", j + 1), x), *feature.log_shift,
                     std::log(*feature.log_shift));
}

std::string SqlFeatures::ForLines(int j) {
  std::string name = fmt::format("z{}", j + 1);
  if (steps_.Has(name)) return name;
  const Feature& feature = features_[j];
  if (feature.kind != FeatureKind::kNumber) {
    return steps_.Let(name, Indicator(j, [&](double raw) { return feature.Encode(raw); }));
  }
  const bool is_bounded = feature.Encode(feature.reach.low) > -kMaxMagnitude &&
                          feature.Encode(feature.reach.high) < kMaxMagnitude;
  return steps_.Let(name, Clamped(Scaled(Unscaled(j), feature.scaling),
                                  is_bounded ? Range() : Range{-kMaxMagnitude, kMaxMagnitude}));
}

std::string SqlFeatures::ForConditions(int j) {
  const Feature& feature = features_[j];
  if (feature.range == feature.reach) return ForLines(j);
  return steps_.Let(fmt::format("within{}", j + 1),
                    Clamped(ForLines(j), {feature.Encode(feature.range.low),
                                          feature.Encode(feature.range.high)}));
}

std::string SqlFeatures::IsKnown(int j) {
  const Feature& feature = features_[j];
  if (feature.kind == FeatureKind::kMissing) return "true";
  return (feature.kind == FeatureKind::kLevels ? Code(feature.input) : Number(j)) + " IS NOT NULL";
}

std::string SqlFeatures::WithGaps(int j) {
  std::string name = fmt::format("known{}", j + 1);
  if (steps_.Has(name)) return name;
  return steps_.Let(name, fmt::format("CASE WHEN {} THEN {} END", IsKnown(j), ForConditions(j)));
}

}  // namespace granular
