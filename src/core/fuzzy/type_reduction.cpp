#include "core/fuzzy/type_reduction.h"

#include <cmath>

namespace granular {
namespace {

constexpr double kLeastPlainWeight = 1e-250;
constexpr double kLeastPlainStrength = 1e-200;

// A weighted mean whose weight is kept as a logarithm.
struct Pool {
  double log_weight = -kInfinity;
  double mean = 0;
};

Pool Join(Pool a, Pool b) {
  if (a.log_weight < b.log_weight) std::swap(a, b);
  if (b.log_weight == -kInfinity) return a;
  const double ratio = std::exp(b.log_weight - a.log_weight);
  return {a.log_weight + std::log1p(ratio), a.mean + (b.mean - a.mean) * ratio / (1 + ratio)};
}

}  // namespace

RankedValues::RankedValues(int rules) : values(rules), falling(rules) {
  std::iota(falling.begin(), falling.end(), 0);
}

void RankedValues::Sort() {
  for (size_t i = 1; i < falling.size(); ++i) {
    const int rule = falling[i];
    size_t place = i;
    for (; place > 0; --place) {
      const int before = falling[place - 1];
      // Ties have one order, so that an answer does not depend on the rows asked before it.
      if (values[before] > values[rule] || (values[before] == values[rule] && before < rule)) break;
      falling[place] = before;
    }
    falling[place] = rule;
  }
}

void Firing::Normalize() {
  std::copy_n(logs_.data(), logs_.stride(), weights_.data());
  SharesFromLogs(weights_);
  // Only then can an extreme mean consist of nothing but weights too small for a double.
  const auto is_tiny = [](double weight) { return weight < kLeastPlainWeight; };
  underflows_ = std::ranges::all_of(weights_.values().first(rules_), is_tiny) &&
                std::ranges::any_of(weights_.values().last(rules_), is_tiny);
}

bool Firing::SetStrengths(const double* lower, const double* upper) {
  double lower_total = 0;
  double upper_total = 0;
  for (int r = 0; r < rules_; ++r) {
    lower_total += lower[r];
    upper_total += upper[r];
  }
  const auto is_small = [](double strength) { return strength < kLeastPlainStrength; };
  // Either way, what has underflowed is lost beside a strength that every mean includes.
  if (is_small(lower_total) && std::any_of(upper, upper + rules_, is_small)) return false;
  const double scale = 1 / (lower_total + upper_total);
  double* weights = weights_.data();
  for (int r = 0; r < rules_; ++r) {
    weights[r] = lower[r] < kLeastPlainWeight ? 0 : lower[r] * scale;
    weights[rules_ + r] = upper[r] * scale;
  }
  underflows_ = false;
  return true;
}

Range Firing::Reduce(const Consequents& consequents) const {
  const double low = -GreatestMean(consequents.negated_lows);
  return {low, std::max(low, GreatestMean(consequents.highs))};
}

// From the lower strengths, each value that is above the mean so far gets its upper one (EIASC).
double Firing::GreatestMean(const RankedValues& ranked) const {
  if (underflows_) return GreatestMeanFromLogs(ranked);
  double sum = 0;
  double total = 0;
  for (int r = 0; r < rules_; ++r) {
    sum += lower(r) * ranked.values[r];
    total += lower(r);
  }
  for (const int r : ranked.falling) {
    if (ranked.values[r] * total < sum && total >= kLeastPlainWeight) break;
    sum += (upper(r) - lower(r)) * ranked.values[r];
    total += upper(r) - lower(r);
  }
  return sum / total;
}

// Tries every place at which the upper strengths can give way to the lower ones.
double Firing::GreatestMeanFromLogs(const RankedValues& ranked) const {
  std::vector<Pool> tails(rules_ + 1);
  for (int i = rules_ - 1; i > 0; --i) {
    const int r = ranked.falling[i];
    tails[i] = Join(tails[i + 1], {logs_(r), ranked.values[r]});
  }
  Pool head;
  double greatest = -kInfinity;
  for (int i = 0; i < rules_; ++i) {
    const int r = ranked.falling[i];
    head = Join(head, {logs_(rules_ + r), ranked.values[r]});
    const Pool all = Join(head, tails[i + 1]);
    if (all.log_weight > -kInfinity) greatest = std::max(greatest, all.mean);
  }
  return greatest;
}

}  // namespace granular
