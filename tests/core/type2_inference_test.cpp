#include "core/fuzzy/type2_inference.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <fstream>

#include "core/base/json.h"
#include "core/base/json_value.h"
#include "core/fuzzy/inference.h"
#include "support.h"

namespace granular::test {
namespace {

Firing FiringOf(std::span<const Range> logs) {
  Firing firing(Count(logs));
  for (int r = 0; r < Count(logs); ++r) {
    firing.logs()(r) = logs[r].low;
    firing.logs()(Count(logs) + r) = logs[r].high;
  }
  firing.Normalize();
  return firing;
}

Range Reduce(const Firing& firing, std::span<const Range> intervals) {
  Consequents consequents(Count(intervals));
  consequents.Set([&](int r) { return intervals[r]; });
  return firing.Reduce(consequents);
}

// Tries every choice of a lower or an upper strength for each rule.
Range ReduceByBruteForce(std::span<const Range> logs, std::span<const Range> intervals) {
  Range ends{kInfinity, -kInfinity};
  for (int corner = 0; corner < 1 << logs.size(); ++corner) {
    std::vector<double> shares(logs.size());
    for (int r = 0; r < Count(logs); ++r)
      shares[r] = (corner >> r & 1) != 0 ? logs[r].high : logs[r].low;
    if (std::ranges::max(shares) == -kInfinity) continue;
    Softmax(shares);
    Range mean{0, 0};
    for (int r = 0; r < Count(logs); ++r) {
      mean = {mean.low + shares[r] * intervals[r].low, mean.high + shares[r] * intervals[r].high};
    }
    ends = {std::min(ends.low, mean.low), std::max(ends.high, mean.high)};
  }
  return ends;
}

bool Near(Range a, Range b) { return std::abs(a.low - b.low) + std::abs(a.high - b.high) < 1e-9; }

// With ties, strengths of zero, and strengths up to e^depth apart.
struct Reduction {
  Reduction(Random& random, int rules, double depth) {
    for (int r = 0; r < rules; ++r) {
      const double upper = -depth * random.Uniform();
      logs.push_back(
          {random.Uniform() < 0.2 ? -kInfinity : upper - depth * random.Uniform(), upper});
      const double low = random.Index(7) - 3;
      intervals.push_back({low, low + random.Index(2)});
    }
  }
  std::vector<Range> logs;
  std::vector<Range> intervals;
};

RC_GTEST_PROP(TypeReduction, EqualsTheExtremesOfAllCorners, (uint64_t seed)) {
  Random random(seed);
  for (int rules = 1; rules <= 6; ++rules) {
    for (const double depth : {1.0, 50.0, 700.0, 2000.0}) {
      const Reduction each(random, rules, depth);
      RC_ASSERT(Near(Reduce(FiringOf(each.logs), each.intervals),
                     ReduceByBruteForce(each.logs, each.intervals)));
    }
  }
}

TEST(TypeReduction, ManyRowsAtOnceAgreeOnEverySimdTarget) {
  constexpr int kRows = 19;
  constexpr int kRules = 5;
  Random random(0);
  RankedValues ranked(kRules);
  ranked.values = {2, 0.5, 3, 2, 1};
  ranked.Sort();
  std::vector<Range> intervals;
  for (const double value : ranked.values) intervals.push_back({value, value});
  Panel lower(kRows, kRules);
  Panel upper(kRows, kRules);
  std::vector<double> wanted;
  for (int i = 0; i < kRows; ++i) {
    const Reduction each(random, kRules, 5);
    for (int r = 0; r < kRules; ++r) {
      lower(i, r) = std::exp(each.logs[r].low);
      upper(i, r) = std::exp(each.logs[r].high);
    }
    wanted.push_back(1 + 2 * ReduceByBruteForce(each.logs, intervals).high);
  }
  ForEachSimdTarget([&] {
    Panel sums(kRows, 1, 1);
    AddGreatestMeans(lower, upper, ranked.values, ranked.falling, 2, sums);
    for (int i = 0; i < kRows; ++i) EXPECT_NEAR(sums(i), wanted[i], 1e-12);
  });
}

// On two features. `blur` scales the footprints.
Type2RuleBase RandomBase(Random& random, Secondary secondary, double blur) {
  Type2RuleBase base{std::vector<Type2Rule>(1 + random.Index(5)), secondary};
  for (Type2Rule& rule : base.rules) {
    for (const int j : {0, 1}) {
      const double center = random.Normal();
      const double sigma = 0.2 + random.Uniform();
      rule.terms.push_back({j,
                            {center, center + blur * random.Uniform()},
                            {sigma, sigma + blur * random.Uniform()}});
      rule.slopes.push_back(random.Normal());
    }
    rule.intercept.low = rule.intercept.high = random.Normal();
  }
  return base;
}

Range GradeOf(const AlphaPlane& plane, int rule, int rules) {
  return {std::exp(plane.firing.logs()(rule)), std::exp(plane.firing.logs()(rules + rule))};
}

RC_GTEST_PROP(Type2Inference, AFootprintIsTheEnvelopeOfItsGaussians, (uint64_t seed)) {
  Random random(seed);
  Type2RuleBase base = RandomBase(random, Secondary::kNone, 1);
  base.rules.resize(1);
  base.rules[0].terms.resize(1);
  const Type2Term term = base.rules[0].terms[0];
  const std::array z = {2 * random.Normal(), 0.0};
  std::vector<double> grades;
  for (const double center : {term.center.low, term.center.Clamp(z[0]), term.center.high}) {
    for (const double sigma : {term.sigma.low, term.sigma.high}) {
      grades.push_back(std::exp(-0.5 * Square((z[0] - center) / sigma)));
    }
  }
  Type2Inference inference(base);
  ForEachSimdTarget([&] {
    inference.Fire(z);
    EXPECT_TRUE(Near(GradeOf(inference.planes()[0], 0, 1), Extent(grades)));
  });
}

RC_GTEST_PROP(Type2Inference, WithNoFootprintIsType1, (uint64_t seed)) {
  Random random(seed);
  const Type2RuleBase base = RandomBase(random, Secondary::kNone, 0);
  std::vector<Rule> rules(base.rules.size());
  for (size_t r = 0; r < rules.size(); ++r) {
    for (const Type2Term& term : base.rules[r].terms)
      rules[r].terms.push_back({term.feature, term.center.low, term.sigma.low});
    rules[r].lines = {{base.rules[r].intercept.low, base.rules[r].slopes}};
  }
  const std::array z = {3 * random.Normal(), 3 * random.Normal()};
  const double wanted = Inference(rules, 2).Infer(z)[0];
  Type2Inference inference(base);
  inference.Fire(z);
  RC_ASSERT(Near(inference.Output(z), {wanted, wanted}));
}

RC_GTEST_PROP(Type2Inference, NieTanLiesWithinTheIntervalHoweverFarTheRow, (uint64_t seed)) {
  Random random(seed);
  for (const Secondary secondary : {Secondary::kNone, Secondary::kConstant, Secondary::kScaled}) {
    const Type2RuleBase base = RandomBase(random, secondary, secondary == Secondary::kNone ? 1 : 0);
    Type2Inference inference(base);
    for (const double distance : {1.0, 40.0, 1e50}) {
      const std::array z = {distance * random.Normal(), distance * random.Normal()};
      inference.Fire(z);
      const std::span<const double> shares = inference.Shares();
      std::vector<double> values;
      for (const Type2Rule& rule : base.rules) values.push_back(rule.Consequent(z).low);
      const double nie_tan = std::inner_product(shares.begin(), shares.end(), values.begin(), 0.0);
      const Range ends = inference.Output(z);
      const std::array rising = {Extent(values).low, ends.low, nie_tan, ends.high,
                                 Extent(values).high};
      for (size_t i = 1; i < rising.size(); ++i)
        RC_ASSERT(rising[i - 1] <= rising[i] + 1e-9 * distance);
      RC_ASSERT(std::abs(std::reduce(shares.begin(), shares.end()) - 1) < 1e-12);
    }
  }
}

TEST(GeneralType2, PlanesNestAndEndAtThePrimaryGrade) {
  // The second rule has no term, and so fires with 1.
  const auto grade_on = [](const AlphaPlane& plane) {
    const Firing& firing = plane.firing;
    return Range{firing.lower(0) / firing.lower(1), firing.upper(0) / firing.upper(1)};
  };
  for (const auto& [secondary, lowest] :
       {std::pair(Secondary::kConstant, Range{0.4271184, 0.7859429}),
        {Secondary::kScaled, Range{0.4977116, 0.7153497}}}) {
    Type2RuleBase base{std::vector<Type2Rule>(2), secondary};
    base.rules[0].terms.emplace_back();
    Type2Inference inference(base);
    inference.Fire(std::array{1.0});
    Range outer = grade_on(inference.planes()[0]);
    EXPECT_NEAR(outer.low, lowest.low, 1e-7);
    EXPECT_NEAR(outer.high, lowest.high, 1e-7);
    for (const AlphaPlane& plane : inference.planes().subspan(1)) {
      const Range inner = grade_on(plane);
      EXPECT_TRUE(outer.low < inner.low && inner.high < outer.high);
      EXPECT_DOUBLE_EQ(plane.weight, plane.alpha / 3);
      outer = inner;
    }
    EXPECT_TRUE(Near(outer, {std::exp(-0.5), std::exp(-0.5)}));
  }
}

Range LogStrengths(const Type2Rule& rule, Secondary secondary, double reach,
                   std::span<const double> z) {
  Range logs{0, 0};
  for (const Type2Term& term : rule.terms) {
    const double log_grade = -Square((z[term.feature] - term.center.low) / term.sigma.low) / 2;
    if (secondary == Secondary::kScaled || reach == 0) {
      logs.low += log_grade + std::log(1 - reach);
      logs.high += std::min(log_grade + std::log(1 + reach), 0.0);
    } else {
      logs.low += std::log(std::max(std::exp(log_grade) - reach, 0.0));
      logs.high += std::log(std::min(std::exp(log_grade) + reach, 1.0));
    }
  }
  return logs;
}

RC_GTEST_PROP(GeneralType2, IsTheWeightedMeanOfItsPlanesWithTheSameBitsEverywhere,
              (uint64_t seed)) {
  Random random(seed);
  for (const Secondary secondary : {Secondary::kConstant, Secondary::kScaled}) {
    Type2RuleBase base = RandomBase(random, secondary, 0);
    base.rules.back().terms.resize(1 + random.Index(2));
    Type2Inference inference(base);
    for (const double distance : {1.0, 4.0, 15.0, 100.0}) {
      const std::array z = {distance * random.Normal(), distance * random.Normal()};
      Range wanted{0, 0};
      for (const AlphaPlane& plane : inference.planes()) {
        std::vector<Range> logs;
        std::vector<Range> intervals;
        for (const Type2Rule& rule : base.rules) {
          logs.push_back(LogStrengths(rule, secondary, plane.reach, z));
          intervals.push_back(rule.Consequent(z));
        }
        const Range ends = ReduceByBruteForce(logs, intervals);
        wanted = {wanted.low + plane.weight * ends.low, wanted.high + plane.weight * ends.high};
      }
      std::vector<Range> outputs;
      ForEachSimdTarget([&] {
        inference.Fire(z);
        outputs.push_back(inference.Output(z));
      });
      RC_ASSERT(Near(outputs.front(), wanted));
      RC_ASSERT(std::ranges::count(outputs, outputs.front()) == Count(outputs));
    }
  }
}

TEST(GeneralType2, AThousandTermsDoNotUnderflow) {
  Type2RuleBase base{std::vector<Type2Rule>(1), Secondary::kConstant};
  for (int j = 0; j < 1000; ++j) base.rules[0].terms.push_back({j});
  Type2Inference inference(base);
  inference.Fire(std::vector(1000, 50.0));
  const AlphaPlane& plane = inference.planes()[0];
  EXPECT_NEAR(plane.firing.logs()(1), 1000 * std::log(plane.reach), 1e-9);
}

// Cases that PyIT2FLS computed. The file is not part of the project.
class Type2Oracle : public testing::Test {
 protected:
  static void Expect(double found, const Json& wanted) {
    EXPECT_NEAR(found, wanted.get<double>(), 1e-9 * std::max(1.0, std::abs(wanted.get<double>())));
  }

  static void CheckMembership(const Json& given, const Json& wanted) {
    Type2RuleBase base{std::vector<Type2Rule>(1)};
    base.rules[0].terms = {{0,
                            {given["mean_left"], given["mean_right"]},
                            {given["sigma_lower"], given["sigma_upper"]}}};
    Type2Inference inference(base);
    for (size_t i = 0; i < given["x"].size(); ++i) {
      inference.Fire(std::array{given["x"][i].get<double>()});
      Expect(GradeOf(inference.planes()[0], 0, 1).low, wanted["lower"][i]);
      Expect(GradeOf(inference.planes()[0], 0, 1).high, wanted["upper"][i]);
    }
  }

  static void CheckReduction(const Json& given, const Json& wanted) {
    std::vector<Range> logs;
    std::vector<Range> intervals;
    for (size_t r = 0; r < given["y_left"].size(); ++r) {
      logs.push_back({std::log(given["firing_lower"][r].get<double>()),
                      std::log(given["firing_upper"][r].get<double>())});
      intervals.push_back({given["y_left"][r], given["y_right"][r]});
    }
    const Firing firing = FiringOf(logs);
    Expect(Reduce(firing, intervals).low, wanted["left"]);
    Expect(Reduce(firing, intervals).high, wanted["right"]);
    double nie_tan = 0;
    for (int r = 0; r < Count(logs); ++r)
      nie_tan += (firing.lower(r) + firing.upper(r)) * intervals[r].Middle();
    Expect(nie_tan, wanted["nie_tan"]);
  }

  static Type2Rule RuleOf(const Json& given, size_t r) {
    const Json& line = given["coefficients"][r];
    const Json& spread = given["spreads"][r];
    Type2Rule rule;
    rule.intercept = {line[0].get<double>() - spread[0].get<double>(),
                      line[0].get<double>() + spread[0].get<double>()};
    for (int j = 0; j + 1 < Count(line); ++j) {
      rule.terms.push_back({j,
                            {given["mean_left"][r][j], given["mean_right"][r][j]},
                            {given["sigma_lower"][r][j], given["sigma_upper"][r][j]}});
      rule.slopes.push_back(line[j + 1]);
      rule.spreads.push_back(spread[j + 1]);
    }
    return rule;
  }

  static void CheckSystem(const Json& given, const Json& wanted) {
    const int rules = Count(given["spreads"]);
    Type2RuleBase base;
    for (int r = 0; r < rules; ++r) base.rules.push_back(RuleOf(given, r));
    Type2Inference inference(base);
    for (size_t i = 0; i < given["inputs"].size(); ++i) {
      const std::vector<double> z = given["inputs"][i];
      inference.Fire(z);
      double nie_tan = 0;
      for (int r = 0; r < rules; ++r) {
        Expect(GradeOf(inference.planes()[0], r, rules).low, wanted["firing_lower"][i][r]);
        Expect(GradeOf(inference.planes()[0], r, rules).high, wanted["firing_upper"][i][r]);
        nie_tan += inference.Shares()[r] * base.rules[r].Consequent(z).Middle();
      }
      Expect(nie_tan, wanted["nie_tan"][i]);
      Expect(inference.Output(z).low, wanted["left"][i]);
      Expect(inference.Output(z).high, wanted["right"][i]);
    }
  }
};

TEST_F(Type2Oracle, EveryCaseMatches) {
  const char* folder = std::getenv("GRANULAR_DATA");
  std::ifstream file(std::string(folder != nullptr ? folder : "") +
                     "/../methods/reference/oracle_it2.json");
  if (folder == nullptr || !file) GTEST_SKIP() << "no oracle_it2.json beside GRANULAR_DATA";
  const Json cases = Json::parse(file)["cases"];
  EXPECT_EQ(cases.size(), 40);
  for (const Json& each : cases) {
    SCOPED_TRACE(each["id"].dump());
    const auto check = each["kind"] == "membership"       ? CheckMembership
                       : each["kind"] == "type_reduction" ? CheckReduction
                                                          : CheckSystem;
    check(each, each["expected"]);
  }
}

}  // namespace
}  // namespace granular::test
