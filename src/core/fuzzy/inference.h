#pragma once

#include <span>
#include <vector>

#include "core/fuzzy/rule.h"
#include "core/kernels/panel.h"

namespace granular {

// The features that some rule uses. The others would add nothing to any sum.
class UsedFeatures {
 public:
  // There is a flag for each feature.
  explicit UsedFeatures(const std::vector<bool>& is_used);

  int count() const { return Count(features_); }
  int PlaceOf(int feature) const;

  // Their values, valid until the next call.
  const double* Pick(std::span<const double> z) {
    if (features_.size() == z.size()) return z.data();
    for (size_t j = 0; j < features_.size(); ++j) picked_[j] = z[features_[j]];
    return picked_.data();
  }

 private:
  std::vector<int> features_;
  std::vector<double> picked_;
};

// Type-1 inference, one row at a time. Firing is kept in logarithms until the largest is known, so
// some rule fires however far the row is from all of them. Each result is valid until the next
// call.
class Inference {
 public:
  Inference(std::span<const Rule> rules, int features);

  // Each rule's share of the answer; they sum to 1.
  std::span<const double> Fire(std::span<const double> z);

  // The outputs, from the shares of the last Fire.
  std::span<const double> Blend(std::span<const double> z);

  std::span<const double> Infer(std::span<const double> z) {
    Fire(z);
    return Blend(z);
  }

  std::span<const double> shares() const { return shares_.values(); }
  double LineValue(int rule, int output) const { return line_values_(output * rules_ + rule); }

 private:
  int rules_;
  UsedFeatures in_terms_;
  UsedFeatures in_lines_;
  Panel centers_;
  Panel sharpness_;
  Panel log_weights_;
  Panel slopes_;  // all rules for the first output, then for the next
  Panel intercepts_;
  Panel shares_;
  Panel line_values_;
  std::vector<double> outputs_;
};

}  // namespace granular
