// What the rules say is checked against the rows, without the code that wrote it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/fuzzy/inference.h"
#include "core/learn/conditions.h"
#include "core/present/portrait_of.h"
#include "core/present/rule_text.h"
#include "support.h"

namespace granular::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;

Dataset Houses() {
  return Generate({"area", "age", "town:text", "noise", "y"}, 2000, [](Random& random) -> Record {
    const double area = 40 + 160 * random.Uniform();
    const double age = 100 * random.Uniform();
    const int town = random.Index(3);
    const bool is_known = random.Index(10) > 0;
    const double price = area * (town == 0 ? 4 : 2) + (is_known ? 5 * std::abs(age - 50) : 400);
    return {area, is_known ? age : kNaN, std::array{"Bath", "Hull", "York"}[town], random.Normal(),
            price + 10 * random.Normal()};
  });
}

bool Meets(const Record& record, const Condition& condition) {
  const Value& value = record[condition.input];
  if (!value.text && std::isnan(value.number)) return condition.missing;
  if (condition.range) return condition.range->Contains(value.number);
  if (!condition.one_of.empty()) return std::ranges::count(condition.one_of, value.text) > 0;
  return !condition.none_of.empty() && std::ranges::count(condition.none_of, value.text) == 0;
}

bool MeetsAll(const Record& record, const Portrait& portrait) {
  return std::ranges::all_of(portrait.conditions,
                             [&](const Condition& each) { return Meets(record, each); });
}

struct Observed {
  Observed() : shares(Count(data.records), Count(model.rules)) {
    Encoder encoder(model.inputs, model.features);
    Inference inference(model.rules, Count(model.features));
    for (int i = 0; i < shares.rows(); ++i) {
      std::vector<Cell> cells;
      for (const Value& value : data.records[i]) cells.push_back(value.cell());
      encoder.Encode(cells);
      inference.Infer(encoder.for_conditions());
      std::ranges::copy(inference.shares(), shares[i].begin());
      alone.push_back(model.target.Decode(inference.LineValue(ArgMax(shares[i]), 0)));
    }
  }

  // Over the rows, weighted by the rule's share of each.
  double Mean(int rule, const std::function<double(const Record&)>& measure) const {
    WeightedMean mean;
    for (int i = 0; i < shares.rows(); ++i) mean.Add(measure(data.records[i]), shares[i][rule]);
    return mean.value();
  }

  double Fidelity(const char* name) const {
    return model.description.value_or(Description()).fidelity.at(name);
  }

  Dataset data = Houses();
  Model model = FitModel(data);
  Matrix shares;
  std::vector<double> alone;  // each row's estimate from its strongest rule
};

const Observed& Fitted() {
  static const Observed kObserved;
  return kObserved;
}

TEST(Description, EachRuleIsTrueOfItsRows) {
  const Observed& fit = Fitted();
  ASSERT_GT(Count(fit.model.rules), 1);
  for (int r = 0; r < Count(fit.model.rules); ++r) {
    SCOPED_TRACE(fmt::format("rule {}", r + 1));
    const Portrait portrait = PortraitOf(fit.model, r);
    double support = 0;
    for (int i = 0; i < fit.shares.rows(); ++i) support += fit.shares[i][r] / fit.shares.rows();
    EXPECT_NEAR(portrait.support, support, 1e-6);
    EXPECT_NEAR(portrait.mean, fit.Mean(r, [](const Record& row) { return row.back().number; }),
                1e-3);
    EXPECT_GT(
        fit.Mean(r, [&](const Record& row) { return portrait.range.Contains(row.back().number); }),
        0.88);
    for (const Condition& condition : portrait.conditions) {
      EXPECT_GT(fit.Mean(r, [&](const Record& row) { return Meets(row, condition); }),
                condition.mostly ? 0.5 : 0.8);
      EXPECT_NE(fit.model.inputs[condition.input].name, "noise");
    }
    EXPECT_GT(fit.Mean(r, [&](const Record& row) { return MeetsAll(row, portrait); }), 0.5);
  }
}

TEST(Description, MostRowsMeetTheConditionsOfTheirStrongestRule) {
  const Observed& fit = Fitted();
  WeightedMean matching;
  for (int i = 0; i < fit.shares.rows(); ++i) {
    const Portrait portrait = PortraitOf(fit.model, ArgMax(fit.shares[i]));
    matching.Add(MeetsAll(fit.data.records[i], portrait) ? 1 : 0, 1);
  }
  EXPECT_GE(matching.value(), 0.8);
  EXPECT_NEAR(fit.Fidelity("rows_matching"), matching.value(), 1e-6);
}

TEST(Description, TheStrongestRuleAloneBeatsTheLinearModel) {
  const Observed& fit = Fitted();
  WeightedMean squares;
  for (int i = 0; i < fit.shares.rows(); ++i) {
    squares.Add(Square(fit.alone[i] - fit.data.records[i].back().number), 1);
  }
  const double rmse = std::sqrt(squares.value());
  Asker linear(FitModel(fit.data, R"({"max_rules": 1})"), fit.data.fields);
  EXPECT_LT(rmse, 0.6 * linear.Rmse(fit.data));
  EXPECT_NEAR(fit.Fidelity("rmse"), rmse, 1e-3);
}

TEST(Description, SlopesHaveTheSignAndSizeOfTheTruth) {
  const Observed& fit = Fitted();
  int slopes = 0;
  for (int r = 0; r < Count(fit.model.rules); ++r) {
    for (const Slope& slope : PortraitOf(fit.model, r).slopes) {
      if (fit.model.NameOf(fit.model.features[slope.feature]) != "area") continue;
      ++slopes;
      const double in_bath = fit.Mean(r, [](const Record& row) { return row[2].text == "Bath"; });
      EXPECT_NEAR(slope.value, 2 + 2 * in_bath, 0.5) << "rule " << r + 1;
    }
  }
  EXPECT_GT(slopes, 1);
}

// The target is made from whether a member is a senior of branch a, and whether they are insured.
std::vector<std::string> RulesAboutMembers(
    const std::string& target, const std::function<Value(bool, bool, Random&)>& outcome) {
  const Model model = FitModel(
      Generate({"age", "branch:text", "insured:text", target}, 3000, [&](Random& random) -> Record {
        const double age = random.Index(100);
        const std::string branch(1, "abcd"[random.Index(4)]);
        const bool insured = random.Uniform() < 0.3;
        return {age, branch, insured ? "yes" : "no",
                outcome(age > 60 && branch == "a", insured, random)};
      }));
  std::vector<std::string> rules(model.rules.size());
  for (int r = 0; r < Count(rules); ++r) rules[r] = RuleText(model, r);
  return rules;
}

TEST(Description, EachRuleNamesTheCategoryThatMattersMost) {
  EXPECT_THAT(RulesAboutMembers("y",
                                [](bool senior, bool insured, Random& random) -> Value {
                                  return (insured ? 100 : 0) + (senior ? 50 : 0) + random.Normal();
                                }),
              Each(HasSubstr("insured")));
}

TEST(Description, EveryRuleHasRows) {
  const Dataset data = Generate({"age", "noise", "y"}, 4000, [](Random& random) -> Record {
    const double age = random.Index(100);
    return {age, random.Normal(), std::abs(age - 50) + 0.005 * random.Normal()};
  });
  for (const char* options : {"{}", R"({"rules": 16})"}) {
    const Model model = FitModel(data, options);
    for (int r = 0; r < Count(model.rules); ++r) {
      EXPECT_GT(PortraitOf(model, r).support, 1e-5) << options;
    }
  }
}

TEST(Description, RulesThatSpanTheSameRowsStillHaveDifferentPremises) {
  // Both groups span all three values of a, but the second leans to the highest.
  Table table;
  table.inputs.resize(1);
  Series& a = table.series.emplace_back();
  Matrix weights(300, 2);
  for (int i = 0; i < weights.rows(); ++i) {
    a.values.push_back(i % 3);
    table.weights.push_back(1);
    weights[i][1] = i % 3 == 2 ? 0.4 : 0.05;
    weights[i][0] = 1 - weights[i][1];
  }
  const ChosenConditions chosen = ChooseConditions(table, weights, std::array{0});
  ASSERT_EQ(Count(chosen.by_group[1]), 1);
  EXPECT_TRUE(chosen.by_group[1][0].mostly);
  EXPECT_EQ(chosen.by_group[1][0].range, (Range{2, 2}));
}

TEST(Description, ARangeThatReachesTheLastValueHasFewDigits) {
  const Dataset data{Fields({"x", "y"}), {{1, 4.58961038961}, {1, 50}, {1, 95}}};
  EXPECT_THAT(RuleText(FitModel(data), 0), HasSubstr("(4.5 to 95)"));
}

TEST(Description, SomeRuleStatesAPlainConjunction) {
  EXPECT_THAT(
      RulesAboutMembers("y:text",
                        [](bool senior, bool /*insured*/, Random& /*random*/) -> Value {
                          return senior ? "true" : "false";
                        }),
      Contains(AllOf(HasSubstr("age is"), HasSubstr("branch is a"), HasSubstr("y is true"))));
}

}  // namespace
}  // namespace granular::test
