#include "core/fuzzy/memberships.h"

#include "core/base/statistics.h"

namespace granular {

std::vector<int64_t> ClusterIds(std::span<const Rule> rules) {
  std::vector<int64_t> ids;
  for (const Rule& rule : rules) ids.push_back(rule.cluster);
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

double LogFiring(const Rule& rule, std::span<const double> z) {
  double sum = rule.log_weight;
  for (const Term& term : rule.terms) {
    const double gap = z[term.feature] - term.center;
    sum += std::isnan(gap) ? std::log(term.sigma) : -Square(gap / term.sigma) / 2;
  }
  return sum;
}

Memberships::Memberships(std::span<const Rule> rules, int features, std::optional<double> fuzzifier)
    : rules_(rules),
      fuzzifier_(fuzzifier),
      inference_(rules, features),
      ids_(ClusterIds(rules)),
      rule_shares_(rules.size()),
      memberships_(ids_.size()) {
  for (const Rule& rule : rules) {
    clusters_.push_back(
        static_cast<int>(std::ranges::lower_bound(ids_, rule.cluster) - ids_.begin()));
  }
}

double Memberships::LogPull(const Rule& rule, std::span<const double> z) const {
  double distance = 1e-24;
  for (const Term& term : rule.terms) {
    if (!std::isnan(z[term.feature])) distance += Square(z[term.feature] - term.center);
  }
  return rule.log_weight - std::log(distance) / (fuzzifier_.value_or(2) - 1);
}

std::span<const double> Memberships::Of(std::span<const double> z) {
  if (fuzzifier_ || std::ranges::any_of(z, [](double value) { return std::isnan(value); })) {
    for (size_t r = 0; r < rules_.size(); ++r) {
      rule_shares_[r] = fuzzifier_ ? LogPull(rules_[r], z) : LogFiring(rules_[r], z);
    }
    Softmax(rule_shares_);
  } else {
    std::ranges::copy(inference_.Fire(z), rule_shares_.begin());
  }
  std::ranges::fill(memberships_, 0);
  for (size_t r = 0; r < rules_.size(); ++r) memberships_[clusters_[r]] += rule_shares_[r];
  for (double& membership : memberships_) membership = std::min(membership, 1.0);
  return memberships_;
}

// Each gap takes the center of the strongest rule, or 0 if that has no term there.
std::span<const double> Memberships::Complete(std::span<const double> z) {
  completed_.assign(z.begin(), z.end());
  for (const Term& term : rules_[ArgMax(rule_shares_)].terms) {
    if (std::isnan(z[term.feature])) completed_[term.feature] = term.center;
  }
  std::ranges::replace_if(
      completed_, [](double value) { return std::isnan(value); }, 0);
  return completed_;
}

}  // namespace granular
