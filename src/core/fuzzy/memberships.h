#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/fuzzy/inference.h"

namespace granular {

// The ids that the rules speak for, in rising order.
std::vector<int64_t> ClusterIds(std::span<const Rule> rules);

// The logarithm of a rule's firing. A term on a feature that is NaN is integrated out.
double LogFiring(const Rule& rule, std::span<const double> z);

// A row's membership in a cluster is the sum of the shares of the cluster's rules. With a fuzzifier
// m, a rule fires with exp(log_weight) / (squared distance)^(1 / (m - 1)) whatever its sigmas: that
// is fuzzy c-means and, with m = 2 and masses for weights, the pull of gravity.
//
// A feature that is NaN says nothing either way. The rules must outlive this, and each result is
// valid until the next call.
class Memberships {
 public:
  Memberships(std::span<const Rule> rules, int features, std::optional<double> fuzzifier);

  std::span<const int64_t> ids() const { return ids_; }

  // One for each id; they sum to 1.
  std::span<const double> Of(std::span<const double> z);

  // These two are about the row of the last Of.
  std::span<const double> rule_shares() const { return rule_shares_; }
  std::span<const double> Complete(std::span<const double> z);

 private:
  double LogPull(const Rule& rule, std::span<const double> z) const;

  std::span<const Rule> rules_;
  std::optional<double> fuzzifier_;
  Inference inference_;
  std::vector<int64_t> ids_;
  std::vector<int> clusters_;  // for each rule, an index into ids_
  std::vector<double> rule_shares_;
  std::vector<double> memberships_;
  std::vector<double> completed_;
};

}  // namespace granular
