#include "core/export/sql_type2.h"

#include "core/export/sql_rules.h"
#include "core/export/sql_text.h"
#include "core/fuzzy/type2_inference.h"

namespace granular {
namespace {

// Stands for the logarithm of 0: below any other, and safe to add up.
constexpr double kLogOfZero = -1e290;

struct Band {
  std::string low;
  std::string high;
};

// Each rule's log strengths on one alpha plane.
struct Plane {
  double weight;
  Strings lower;
  Strings upper;
};

Band FootprintLogs(const Type2Term& term, std::string_view z) {
  const std::string gap = fmt::format("abs({})", Gap(z, term.center.Middle()));
  const double shift = term.center.HalfWidth();
  return {LogGaussian(Gap(gap, -shift), term.sigma.low),
          LogGaussian(fmt::format("greatest({}, 0)", Gap(gap, shift)), term.sigma.high)};
}

Band SecondaryLogs(Secondary secondary, const AlphaPlane& plane, std::string_view log_grade) {
  if (secondary == Secondary::kScaled) {
    return {fmt::format("({} + {})", log_grade, std::max(plane.log_factors.low, kLogOfZero)),
            fmt::format("least({} + {}, 0)", log_grade, plane.log_factors.high)};
  }
  const std::string grade = Weight(log_grade);
  return {fmt::format("CASE WHEN {0} > {1} THEN ln({0} - {1}) ELSE {2} END", grade, plane.reach,
                      kLogOfZero),
          fmt::format("ln(least({} + {}, 1))", grade, plane.reach)};
}

std::vector<Plane> Planes(const Type2RuleBase& base, SqlFeatures& features, SqlSteps& steps) {
  const Type2Inference inference(base);
  std::vector<Plane> planes;
  for (const AlphaPlane& plane : inference.planes()) {
    planes.push_back({plane.weight, {}, {}});
    const bool is_top = planes.size() == inference.planes().size();
    for (int r = 0; r < Count(base.rules); ++r) {
      Strings lower = {SqlFloat(0)};
      Strings upper = lower;
      for (const Type2Term& term : base.rules[r].terms) {
        Band logs = FootprintLogs(term, features.ForConditions(term.feature));
        if (base.secondary != Secondary::kNone) {
          const std::string log_grade =
              steps.Let(fmt::format("term{}_{}", r + 1, term.feature + 1), logs.low);
          logs =
              is_top ? Band{log_grade, log_grade} : SecondaryLogs(base.secondary, plane, log_grade);
        }
        lower.push_back(logs.low);
        upper.push_back(logs.high);
      }
      const std::string suffix = fmt::format("{}_{}", planes.size(), r + 1);
      planes.back().lower.push_back(steps.Let("lower" + suffix, Sum(lower)));
      planes.back().upper.push_back(steps.Let("upper" + suffix, Sum(upper)));
    }
  }
  return planes;
}

Band Consequent(const Type2Rule& rule, SqlFeatures& features) {
  Strings line = {SqlFloat(0)};
  Strings spread = line;
  AddProducts(line, rule.slopes, [&](int j) { return features.ForLines(j); });
  AddProducts(spread, rule.spreads,
              [&](int j) { return fmt::format("abs({})", features.ForLines(j)); });
  return {fmt::format("{} + ({}) - ({})", rule.intercept.low, Sum(line), Sum(spread)),
          fmt::format("{} + ({}) + ({})", rule.intercept.high, Sum(line), Sum(spread))};
}

// Karnik and Mendel: at the extreme, the rules beyond some value have their upper strength and the
// others their lower one. This tries each rule's value in that place.
std::string ExtremeMean(std::string_view values, const Plane& plane, bool is_greatest) {
  return fmt::format(
      "(SELECT {0}(mean) FROM (SELECT sum(weight * value) / sum(weight) AS mean "
      "FROM (SELECT place, value, {1} AS weight "
      "FROM unnest({3}) WITH ORDINALITY AS pivots(pivot, place), "
      "unnest({3}, ARRAY[{4}], ARRAY[{5}]) AS rules(value, low, high), "
      "LATERAL (SELECT CASE WHEN value {2} pivot THEN high ELSE low END AS strength) chosen"
      ") weights GROUP BY place) means)",
      is_greatest ? "max" : "min", Weight("strength - max(strength) OVER (PARTITION BY place)"),
      is_greatest ? ">=" : "<=", values, Joined(plane.lower, ", "), Joined(plane.upper, ", "));
}

}  // namespace

std::string Type2Output(const Type2RuleBase& base, SqlFeatures& features, SqlSteps& steps) {
  Strings lows;
  Strings highs;
  for (const Type2Rule& rule : base.rules) {
    const Band band = Consequent(rule, features);
    lows.push_back(steps.Let(fmt::format("from{}", lows.size() + 1), band.low));
    highs.push_back(steps.Let(fmt::format("to{}", highs.size() + 1), band.high));
  }
  const std::string low = steps.Let("lows", fmt::format("ARRAY[{}]", Joined(lows, ", ")));
  const std::string high = steps.Let("highs", fmt::format("ARRAY[{}]", Joined(highs, ", ")));
  Strings parts;
  for (const Plane& plane : Planes(base, features, steps)) {
    parts.push_back(fmt::format("{} * ({} +\n      {})", plane.weight / 2,
                                ExtremeMean(low, plane, false), ExtremeMean(high, plane, true)));
  }
  return steps.Let("output", Joined(parts, " +\n      "));
}

Strings Type2Probabilities(const Type2RuleBase& base, int labels, SqlFeatures& features,
                           SqlSteps& steps) {
  std::vector<Strings> shares(labels, {SqlFloat(0)});
  for (int number = 0; const Plane& plane : Planes(base, features, steps)) {
    Strings logs = plane.lower;
    logs.insert(logs.end(), plane.upper.begin(), plane.upper.end());
    const Strings weights = WeightsFromLogs(logs, fmt::format("weight{}_", ++number), steps);
    const std::string total = steps.Let(fmt::format("total{}", number), Sum(weights));
    const int rules = Count(base.rules);
    for (int r = 0; r < rules; ++r) {
      shares[*base.rules[r].label].push_back(
          fmt::format("{} * ({} + {}) / {}", plane.weight, weights[r], weights[rules + r], total));
    }
  }
  Strings names;
  for (const Strings& own : shares) {
    names.push_back(steps.Let(fmt::format("grade{}", names.size() + 1), Sum(own)));
  }
  return names;
}

}  // namespace granular
