#pragma once

#include <span>
#include <vector>

#include "core/fuzzy/rule.h"
#include "core/kernels/panel.h"

namespace granular {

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
