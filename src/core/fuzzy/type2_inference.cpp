#include "core/fuzzy/type2_inference.h"

#include <cmath>
#include <set>

namespace granular {
namespace {

constexpr int kPlanes = SecondarySets::kPlanes + 1;

std::vector<int> FeaturesWithTerms(const Type2RuleBase& base) {
  std::set<int> features;
  for (const Type2Rule& rule : base.rules) {
    for (const Type2Term& term : rule.terms) features.insert(term.feature);
  }
  return {features.begin(), features.end()};
}

// The logarithm of a product of factors up to 1, for one std::log in place of many.
class LogProduct {
 public:
  void Multiply(double factor) {
    product_ *= factor;
    if (product_ > 1e-100 || product_ == 0) return;
    log_ += std::log(product_);
    product_ = 1;
  }
  double value() const { return product_ > 0 ? log_ + std::log(product_) : -kInfinity; }

 private:
  double log_ = 0;
  double product_ = 1;
};

// These two give a rule's log strengths on a plane, from its terms' grades or their logarithms.
Range ConstantLogs(std::span<const double> grades, double reach) {
  LogProduct lower;
  LogProduct upper;
  for (const double grade : grades) {
    lower.Multiply(std::max(grade - reach, 0.0));
    upper.Multiply(std::min(grade + reach, 1.0));
  }
  return {lower.value(), upper.value()};
}

Range ScaledLogs(std::span<const double> log_grades, Range log_factors) {
  Range logs{0, 0};
  for (const double log_grade : log_grades) {
    logs.low += log_grade + log_factors.low;
    logs.high += std::min(log_grade + log_factors.high, 0.0);
  }
  return logs;
}

}  // namespace

Type2Inference::Type2Inference(const Type2RuleBase& base)
    : base_(base),
      features_(FeaturesWithTerms(base)),
      z_(features_.size()),
      edges_(2 * Count(base.rules), Count(features_)),
      middles_(Count(base.rules), Count(features_)),
      middle_logs_(Count(base.rules), 1),
      shares_(base.rules.size()),
      consequents_(Count(base.rules)) {
  const int rules = Count(base.rules);
  if (base.secondary != Secondary::kNone) {
    secondary_sets_.emplace(rules, Count(features_)).is_scaled =
        base.secondary == Secondary::kScaled;
    lower_weights_ = upper_weights_ = Panel(kPlanes, rules);
    negated_lows_ = highs_ = Panel(kPlanes, 1);
  }
  for (int r = 0; r < rules; ++r) {
    for (const Type2Term& term : base.rules[r].terms) {
      const int j = std::ranges::lower_bound(features_, term.feature) - features_.begin();
      const auto set = [&](ShiftedGaussians& sets, int item, double shift, double sigma) {
        sets.centers(item, j) = term.center.Middle();
        sets.shifts(item, j) = shift;
        sets.sharpness(item, j) = 1 / sigma;
      };
      set(edges_, r, term.center.HalfWidth(), term.sigma.low);
      set(edges_, rules + r, -term.center.HalfWidth(), term.sigma.high);
      set(middles_, r, 0, term.sigma.Middle());
      if (!secondary_sets_) continue;
      secondary_sets_->centers(r, j) = term.center.low;
      secondary_sets_->sharpness(r, j) = 1 / term.sigma.low;
    }
  }
  const int planes = base.secondary == Secondary::kNone ? 1 : kPlanes;
  for (int plane = 1; plane <= planes; ++plane) {
    const double alpha = static_cast<double>(plane) / planes;
    const double reach = base.secondary_sigma * std::sqrt(2 * std::log(1 / alpha));
    planes_.push_back({alpha,
                       2 * alpha / (planes + 1),
                       reach,
                       {std::log(std::max(1 - reach, 0.0)), std::log1p(reach)},
                       Firing(rules)});
    if (secondary_sets_ && plane < planes) secondary_sets_->reaches[plane - 1] = reach;
  }
}

void Type2Inference::Fire(std::span<const double> z) {
  for (size_t j = 0; j < z_.size(); ++j) z_[j] = z[features_[j]];
  // On the top plane a secondary set is a point, so there the footprints are all that counts.
  ShiftedLogFirings(edges_, z_.data(), planes_.back().firing.logs());
  planes_.back().firing.Normalize();
  if (secondary_sets_ && !FireLowerPlanes()) FireLowerPlanesInLogs(z);
}

// False if the row is so far from the rules that their strengths underflow.
bool Type2Inference::FireLowerPlanes() {
  SecondarySets& sets = secondary_sets_.value();
  FireSecondarySets(sets, z_.data());
  for (int plane = 0; plane < SecondarySets::kPlanes; ++plane) {
    if (!planes_[plane].firing.SetStrengths(&sets.lower(0, plane), &sets.upper(0, plane))) {
      return false;
    }
  }
  return true;
}

void Type2Inference::FireLowerPlanesInLogs(std::span<const double> z) {
  const int rules = Count(base_.rules);
  const bool is_constant = base_.secondary == Secondary::kConstant;
  for (int r = 0; r < rules; ++r) {
    term_grades_.clear();
    for (const Type2Term& term : base_.rules[r].terms) {
      const double log_grade = -0.5 * Square((z[term.feature] - term.center.low) / term.sigma.low);
      term_grades_.push_back(is_constant ? std::exp(log_grade) : log_grade);
    }
    for (AlphaPlane& plane : std::span(planes_).first(kPlanes - 1)) {
      const Range logs = is_constant ? ConstantLogs(term_grades_, plane.reach)
                                     : ScaledLogs(term_grades_, plane.log_factors);
      plane.firing.logs()(r) = logs.low;
      plane.firing.logs()(rules + r) = logs.high;
    }
  }
  for (AlphaPlane& plane : std::span(planes_).first(kPlanes - 1)) plane.firing.Normalize();
}

std::span<const double> Type2Inference::Shares() {
  for (int r = 0; r < Count(shares_); ++r) {
    shares_[r] = 0;
    for (const AlphaPlane& plane : planes_) {
      shares_[r] += plane.weight * (plane.firing.lower(r) + plane.firing.upper(r));
    }
  }
  return shares_;
}

Range Type2Inference::Output(std::span<const double> z) {
  consequents_.Set([&](int r) { return base_.rules[r].Consequent(z); });
  return Reduce();
}

Range Type2Inference::Grade(int label) {
  consequents_.Set([&](int r) {
    return base_.rules[r].label == label ? Range{1, 1} : Range{0, 0};
  });
  const Range grade = Reduce();
  return {Range{0, 1}.Clamp(grade.low) + 0.0, Range{0, 1}.Clamp(grade.high) + 0.0};
}

Range Type2Inference::ReduceAllPlanes() {
  const int rules = Count(base_.rules);
  for (int plane = 0; plane < kPlanes; ++plane) {
    const Firing& firing = planes_[plane].firing;
    for (int r = 0; r < rules; ++r) {
      lower_weights_(plane, r) = firing.lower(r);
      upper_weights_(plane, r) = firing.upper(r);
    }
    negated_lows_(plane) = highs_(plane) = 0;
  }
  const auto reduce = [&](const RankedValues& ranked, Panel& means) {
    AddGreatestMeans(lower_weights_, upper_weights_, ranked.values, ranked.falling, 1, means);
  };
  reduce(consequents_.negated_lows, negated_lows_);
  reduce(consequents_.highs, highs_);
  Range sum{0, 0};
  for (int plane = 0; plane < kPlanes; ++plane) {
    sum.low -= planes_[plane].weight * negated_lows_(plane);
    sum.high += planes_[plane].weight * std::max(-negated_lows_(plane), highs_(plane));
  }
  return sum;
}

Range Type2Inference::Reduce() {
  const auto underflows = [](const AlphaPlane& plane) { return plane.firing.underflows(); };
  if (secondary_sets_ && std::ranges::none_of(planes_, underflows)) return ReduceAllPlanes();
  Range sum{0, 0};
  for (const AlphaPlane& plane : planes_) {
    const Range ends = plane.firing.Reduce(consequents_);
    sum.low += plane.weight * ends.low;
    sum.high += plane.weight * ends.high;
  }
  return sum;
}

double Type2Inference::Distance() {
  ShiftedLogFirings(middles_, z_.data(), middle_logs_);
  return std::sqrt(-2 * std::ranges::max(middle_logs_.values()) / std::max(Count(z_), 1));
}

}  // namespace granular
