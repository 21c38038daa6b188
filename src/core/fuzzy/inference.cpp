#include "core/fuzzy/inference.h"

#include "core/base/statistics.h"

namespace granular {
namespace {

std::vector<bool> FeaturesInTerms(std::span<const Rule> rules, int features) {
  std::vector<bool> is_used(features);
  for (const Rule& rule : rules) {
    for (const Term& term : rule.terms) is_used[term.feature] = true;
  }
  return is_used;
}

std::vector<bool> FeaturesInLines(std::span<const Rule> rules, int features) {
  std::vector<bool> is_used(features);
  for (const Rule& rule : rules) {
    for (const Line& line : rule.lines) {
      for (size_t j = 0; j < line.slopes.size(); ++j) {
        if (line.slopes[j] != 0) is_used[j] = true;
      }
    }
  }
  return is_used;
}

}  // namespace

UsedFeatures::UsedFeatures(const std::vector<bool>& is_used) {
  features_.reserve(is_used.size());
  for (int j = 0; j < Count(is_used); ++j) {
    if (is_used[j]) features_.push_back(j);
  }
  picked_.resize(features_.size());
}

int UsedFeatures::PlaceOf(int feature) const {
  return static_cast<int>(std::ranges::lower_bound(features_, feature) - features_.begin());
}

Inference::Inference(std::span<const Rule> rules, int features)
    : rules_(Count(rules)),
      in_terms_(FeaturesInTerms(rules, features)),
      in_lines_(FeaturesInLines(rules, features)),
      centers_(rules_, in_terms_.count()),
      sharpness_(centers_),
      log_weights_(rules_, 1, -kLargest),
      slopes_(rules_ * Count(rules.front().lines), in_lines_.count()),
      intercepts_(slopes_.items(), 1),
      shares_(rules_, 1, 1),
      line_values_(slopes_.items(), 1),
      outputs_(rules.front().lines.size()) {
  for (int r = 0; r < rules_; ++r) {
    log_weights_(r) = rules[r].log_weight;
    for (const Term& term : rules[r].terms) {
      const int place = in_terms_.PlaceOf(term.feature);
      centers_(r, place) = term.center;
      sharpness_(r, place) = 1 / term.sigma;
    }
    for (int k = 0; k < Count(outputs_); ++k) {
      const Line& line = rules[r].lines[k];
      intercepts_(k * rules_ + r) = line.intercept;
      for (int j = 0; j < Count(line.slopes); ++j) {
        if (line.slopes[j] != 0) slopes_(k * rules_ + r, in_lines_.PlaceOf(j)) = line.slopes[j];
      }
    }
  }
}

std::span<const double> Inference::Fire(std::span<const double> z) {
  if (rules_ > 1) {
    LogFirings(centers_, sharpness_, log_weights_, in_terms_.Pick(z), shares_);
    SharesFromLogs(shares_);
  }
  return shares_.values();
}

std::span<const double> Inference::Blend(std::span<const double> z) {
  LineValues(slopes_, intercepts_, in_lines_.Pick(z), line_values_);
  const double* values = line_values_.data();
  for (double& output : outputs_) {
    output = std::transform_reduce(values, values + rules_, shares_.data(), 0.0);
    values += rules_;
  }
  return outputs_;
}

}  // namespace granular
