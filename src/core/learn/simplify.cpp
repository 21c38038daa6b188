#include "core/learn/simplify.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/base/statistics.h"
#include "core/fuzzy/inference.h"

namespace granular {
namespace {

constexpr int kJudgedRows = 4096;
constexpr double kLeastShare = 0.001;
constexpr double kLeastRows = 0.1;
// A rule that only ever corrects others has no rows to be described by. This is how often it has to
// be the strongest, beside its total share.
constexpr double kLeastWins = 0.2;
// The standard deviation of a term's log firing.
constexpr double kLeastTermSpread = 0.15;

// The means of z, z^2, z^3 and z^4.
using Moments = std::array<double, 4>;

std::vector<Moments> MomentsOf(const Matrix& z) {
  const int rows = std::min(z.rows(), kJudgedRows);
  std::vector<Moments> moments(z.columns());
  for (int i = 0; i < rows; ++i) {
    PollCancel();
    for (int j = 0; j < z.columns(); ++j) {
      double power = 1.0 / rows;
      for (double& moment : moments[j]) moment += power *= z[i][j];
    }
  }
  return moments;
}

// The mean and the standard deviation of 1/2 ((z - center) / sigma)^2.
Scaling CostOf(const Term& term, const Moments& m) {
  const double c = term.center;
  const double mean = m[1] - 2 * c * m[0];
  const double variance = m[3] - 4 * c * m[2] + 4 * c * c * m[1] - Square(mean);
  const double factor = 0.5 / Square(term.sigma);
  return {factor * (mean + c * c), factor * std::sqrt(std::max(variance, 0.0))};
}

}  // namespace

void DropWeakTerms(Draft& draft, const Matrix& z, bool keep_one_in_each_rule) {
  const std::vector<Moments> moments = MomentsOf(z);
  const std::vector<Rule> rules = draft.ToRules();
  for (int r = 0; r < Count(rules); ++r) {
    double least = kLeastTermSpread;
    double largest = 0;
    for (const Term& term : rules[r].terms) {
      largest = std::max(largest, CostOf(term, moments[term.feature]).scale);
    }
    if (keep_one_in_each_rule) least = std::min(least, largest);
    for (const Term& term : rules[r].terms) {
      const Scaling cost = CostOf(term, moments[term.feature]);
      if (cost.scale >= least) continue;
      draft.parameters()[draft.layout().u(r) + term.feature] = 0;
      draft.parameters()[draft.layout().bias(r)] -= static_cast<float>(cost.offset);
    }
  }
}

void DropIdleRules(Draft& draft, const Matrix& z) {
  const int rows = std::min(z.rows(), kJudgedRows);
  const int count = draft.layout().rules;
  Inference inference(draft.ToRules(), z.columns());
  std::vector<double> totals(count);
  std::vector<int> wins(count);
  for (int i = 0; i < rows; ++i) {
    PollCancel();
    const std::span<const double> shares = inference.Fire(z[i]);
    for (int r = 0; r < count; ++r) totals[r] += shares[r];
    ++wins[ArgMax(shares)];
  }
  std::vector<int> kept;
  for (int r = 0; r < count; ++r) {
    if (totals[r] >= kLeastShare * rows && wins[r] >= kLeastWins * totals[r]) kept.push_back(r);
  }
  draft = draft.Select(kept);
}

void DropDeadRules(std::vector<Rule>& rules, const Matrix& z) {
  Inference inference(rules, z.columns());
  std::vector<double> totals(rules.size());
  for (int i = 0; i < z.rows() && std::ranges::min(totals) < kLeastRows; ++i) {
    PollCancel();
    std::ranges::transform(totals, inference.Fire(z[i]), totals.begin(), std::plus());
  }
  for (int r = Count(rules) - 1; r >= 0; --r) {
    if (totals[r] < kLeastRows) rules.erase(rules.begin() + r);
  }
}

void MergeUnconditional(std::vector<Rule>& rules) {
  const auto has_terms = [](const Rule& rule) { return !rule.terms.empty(); };
  const auto first = std::stable_partition(rules.begin(), rules.end(), has_terms);
  while (rules.end() - first > 1) {
    const Rule& other = rules.back();
    const double top = std::max(first->log_weight, other.log_weight);
    const double weight = std::exp(other.log_weight - top);
    const double total = weight + std::exp(first->log_weight - top);
    first->log_weight = top + std::log(total);
    for (size_t k = 0; k < other.lines.size(); ++k) {
      Line& line = first->lines[k];
      line.intercept = std::lerp(line.intercept, other.lines[k].intercept, weight / total);
      for (int j = 0; j < Count(line.slopes); ++j) {
        line.slopes[j] = std::lerp(line.slopes[j], other.lines[k].slope(j), weight / total);
      }
    }
    rules.pop_back();
  }
}

}  // namespace granular
