#include "core/model/type2_predictor.h"

#include <map>

#include "core/base/error.h"

namespace granular {

Type2Predictor::Type2Predictor(const Type2& type2, const Target& target,
                               std::span<const Feature> features, const Encoder& encoder)
    : type2_(type2), target_(target), features_(features), encoder_(encoder) {
  if (!type2.base.rules.empty()) inference_.emplace(type2.base);
  std::map<std::pair<int, int>, int> gap_flags;
  for (int j = 0; j < Count(features); ++j) {
    if (features[j].kind != FeatureKind::kMissing) continue;
    gap_flags[{features[j].input, features[j].element}] = j;
  }
  for (int j = 0; j < Count(type2.widths.doubts); ++j) {
    if (type2.widths.doubts[j] == 0) continue;
    const auto flag = gap_flags.find({features[j].input, features[j].element});
    doubts_.push_back({j, flag == gap_flags.end() ? -1 : flag->second});
  }
}

std::optional<double> Type2Predictor::AllowedScore(std::optional<double> coverage) const {
  const std::optional<Calibration>& calibration = type2_.calibration;
  if (!coverage) return calibration ? calibration->ScoreAt(calibration->coverage) : coverage;
  if (!calibration) {
    throw Error(Fault::kBadArgument,
                "this model is not calibrated, so it cannot promise a coverage",
                R"(Leave out the coverage, or fit with the option "coverage" and no "published".)");
  }
  if (!(*coverage > 0 && *coverage < 1)) {
    throw Error(Fault::kBadArgument,
                fmt::format("coverage must be above 0 and below 1, not {}", *coverage),
                "Pass a share, such as 0.9.");
  }
  return calibration->ScoreAt(*coverage);
}

double Type2Predictor::SquaredDoubt() const {
  double sum = 0;
  for (const auto [feature, flag] : doubts_) {
    if (!std::isnan(encoder_.with_gaps()[feature])) continue;
    const bool has_precedent = flag >= 0 && encoder_.unclamped()[flag] == features_[flag].Encode(1);
    if (!has_precedent) sum += Square(type2_.widths.doubts[feature]);
  }
  return sum;
}

Interval Type2Predictor::Around(double estimate, double score) {
  if (score == kInfinity) return Floored({estimate, {-kInfinity, kInfinity}});
  const Widths& widths = type2_.widths;
  Range offsets =
      widths.Offsets(*inference_, encoder_.for_conditions(), ScaledValue(target_, estimate),
                     widths.Outside(encoder_.unclamped()));
  if (const double doubt = SquaredDoubt(); doubt > 0) {
    offsets = {-std::sqrt(Square(offsets.low) + doubt), std::sqrt(Square(offsets.high) + doubt)};
  }
  const auto end = [&](double offset) {
    const double step = ClampFinite(ClampFinite(score * offset) * target_.scaling.scale);
    if (!target_.log_shift) return ClampFinite(estimate + step);
    const double size = ClampFinite(std::max(estimate + *target_.log_shift, 0.0));
    return ClampFinite(estimate + size * ClampFinite(std::expm1(step)));
  };
  return Floored({estimate, {end(offsets.low), end(offsets.high)}});
}

Interval Type2Predictor::Reduced() {
  inference_->Fire(encoder_.for_conditions());
  const Range ends = inference_->Output(encoder_.for_lines());
  const auto decode = [&](double output) {
    return std::max(target_.Decode(output), type2_.non_negative ? 0 : -kLargest);
  };
  return {decode(ends.Middle()), {decode(ends.low), decode(ends.high)}};
}

Interval Type2Predictor::Floored(Interval interval) const {
  if (!type2_.non_negative) return interval;
  interval.ends.low = std::max(interval.ends.low, std::min(interval.estimate, 0.0));
  return interval;
}

std::span<const double> Type2Predictor::Shares() {
  if (!inference_) return {};
  inference_->Fire(encoder_.for_conditions());
  return inference_->Shares();
}

std::vector<Range> Type2Predictor::Grades() {
  std::vector<Range> grades(target_.labels.size(), {0, 1});
  if (!inference_) return grades;
  inference_->Fire(encoder_.for_conditions());
  for (int label = 0; label < Count(grades); ++label) grades[label] = inference_->Grade(label);
  return grades;
}

void Type2Predictor::Probabilities(std::span<double> probabilities) {
  std::ranges::fill(probabilities, 0);
  const std::span<const double> shares = Shares();
  for (int r = 0; r < Count(shares); ++r) {
    double& probability = probabilities[*type2_.base.rules[r].label];
    probability = std::min(probability + shares[r], 1.0);
  }
}

}  // namespace granular
