#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/model/target.h"
#include "core/model/type2.h"
#include "core/table/encoder.h"

namespace granular {

struct Interval {
  double estimate;
  Range ends;
};

// A value of the target in the units of the rules' outputs, kept small enough to square.
inline double ScaledValue(const Target& target, double value) {
  const double least = target.log_shift ? -*target.log_shift : -kLargest;
  return std::clamp(target.Encode(std::max(value, least)), -1e30, 1e30);
}

// Answers for the row that an encoder holds. Everything that it is given must outlive it.
class Type2Predictor {
 public:
  Type2Predictor(const Type2& type2, const Target& target, std::span<const Feature> features,
                 const Encoder& encoder);

  // The score that a calibrated model allows at a level, by default the one that it was fitted for.
  // Nothing if the model is not calibrated; it is then an error to name a level.
  std::optional<double> AllowedScore(std::optional<double> coverage) const;

  // Of a calibrated regressor.
  Interval Around(double estimate, double score);

  // Of one that is not: the type-reduced interval and its middle.
  Interval Reduced();

  // Each rule's Nie-Tan share.
  std::span<const double> Shares();

  // The least and the greatest grade of each label.
  std::vector<Range> Grades();

  // Each label's Nie-Tan grade; they sum to 1.
  void Probabilities(std::span<double> probabilities);

 private:
  struct Doubt {
    int feature;
    int gap_flag;  // the feature that is set if training saw this input missing too, or -1
  };

  double SquaredDoubt() const;
  Interval Floored(Interval interval) const;

  const Type2& type2_;
  const Target& target_;
  std::span<const Feature> features_;
  const Encoder& encoder_;
  std::optional<Type2Inference> inference_;
  std::vector<Doubt> doubts_;
};

}  // namespace granular
