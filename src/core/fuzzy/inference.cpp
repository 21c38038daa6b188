#include "core/fuzzy/inference.h"

#include "core/base/statistics.h"

namespace granular {

Inference::Inference(std::span<const Rule> rules, int features)
    : rules_(Count(rules)),
      centers_(rules_, features),
      sharpness_(rules_, features),
      log_weights_(rules_, 1, -kLargest),
      slopes_(rules_ * Count(rules.front().lines), features),
      intercepts_(slopes_.items(), 1),
      shares_(rules_, 1, 1),
      line_values_(slopes_.items(), 1),
      outputs_(rules.front().lines.size()) {
  for (int r = 0; r < rules_; ++r) {
    log_weights_(r) = rules[r].log_weight;
    for (const Term& term : rules[r].terms) {
      centers_(r, term.feature) = term.center;
      sharpness_(r, term.feature) = 1 / term.sigma;
    }
    for (int k = 0; k < Count(outputs_); ++k) {
      const Line& line = rules[r].lines[k];
      intercepts_(k * rules_ + r) = line.intercept;
      for (int j = 0; j < Count(line.slopes); ++j) slopes_(k * rules_ + r, j) = line.slopes[j];
    }
  }
}

std::span<const double> Inference::Fire(std::span<const double> z) {
  if (rules_ > 1) {
    LogFirings(centers_, sharpness_, log_weights_, z.data(), shares_);
    SharesFromLogs(shares_);
  }
  return shares_.values();
}

std::span<const double> Inference::Blend(std::span<const double> z) {
  LineValues(slopes_, intercepts_, z.data(), line_values_);
  const double* values = line_values_.data();
  for (double& output : outputs_) {
    output = std::transform_reduce(values, values + rules_, shares_.data(), 0.0);
    values += rules_;
  }
  return outputs_;
}

}  // namespace granular
