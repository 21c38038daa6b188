// What every fit must get right, whatever the learner's constants.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/fuzzy/inference.h"
#include "core/learn/simplify.h"
#include "core/model/format.h"
#include "core/present/rule_text.h"
#include "support.h"

namespace granular::test {
namespace {

TEST(Learning, ANoiselessLineTakesOneRule) {
  for (const int rows : {20, 500}) {
    for (const bool skewed : {false, true}) {
      SCOPED_TRACE(fmt::format("{} rows, skewed {}", rows, skewed));
      const Dataset data = Generate({"a", "b", "c", "y"}, rows, [&](Random& random) -> Record {
        std::array<double, 3> x{};
        for (double& value : x) value = skewed ? std::exp(random.Normal()) : random.Normal();
        return {x[0], x[1], x[2], 5 + 2 * x[0] - x[1] + 0.5 * x[2]};
      });
      Asker asker(FitModel(data), data.fields);
      EXPECT_EQ(Count(asker.model().rules), 1);
      EXPECT_LT(asker.Rmse(data), 2e-5);
    }
  }
}

TEST(Learning, AConstantTargetComesBackExactly) {
  for (const double y : {0.0, 0.1, -1e300, 1e-300}) {
    const Dataset data = Generate({"x", "y"}, 50, [&](Random& random) -> Record {
      return {random.Normal(), y};
    });
    EXPECT_EQ(Asker(FitModel(data), data.fields).Estimate({17.0}), y);
  }
}

// The label is the parity of the cells that the inputs fall in.
double ChessboardAccuracy(int inputs, int cells, int rows) {
  const Dataset data = Generate(NumberedNames(inputs, "y:text"), rows, [&](Random& random) {
    Record record;
    int sum = 0;
    for (int j = 0; j < inputs; ++j) {
      sum += static_cast<int>(record.emplace_back(cells * random.Uniform()).number);
    }
    record.emplace_back(sum % 2 == 0 ? "white" : "black");
    return record;
  });
  return Asker(FitModel(data), data.fields).Accuracy(data);
}

TEST(Learning, TwoWayXor) { EXPECT_GT(ChessboardAccuracy(2, 2, 2000), 0.99); }
TEST(Learning, ThreeWayXor) { EXPECT_GT(ChessboardAccuracy(3, 2, 4000), 0.99); }
TEST(Learning, Chessboard) { EXPECT_GT(ChessboardAccuracy(2, 4, 4000), 0.99); }

Dataset Noise(int rows, uint64_t seed) {
  const auto draw = [](Random& random) -> Record {
    return {random.Normal(), random.Normal(), random.Normal(), random.Normal()};
  };
  return Generate({"a", "b", "c", "y"}, rows, draw, seed);
}

TEST(Learning, CopiesMadeByAJoinAreNotMistakenForEvidence) {
  const Dataset once = Noise(200, 1);
  Dataset copied{once.fields, {}};
  for (const Record& record : once.records) copied.records.insert(copied.records.end(), 10, record);
  Asker asker(FitModel(copied), once.fields);
  EXPECT_LE(Count(asker.model().rules), 2);
  EXPECT_LT(asker.Rmse(Noise(2000, 2)), 1.1);
}

TEST(Learning, RescalingAColumnKeepsTheQuality) {
  for (const auto& [offset, scale] : {std::pair{0.0, 1.0}, {1e12, 1.0}, {0, 1e300}, {0, 1e-300}}) {
    const Scaling unit{offset, scale};
    const Dataset data = Generate({"x", "y"}, 400, [&](Random& random) -> Record {
      const double x = 2 * random.Uniform() - 1;
      return {unit.Undo(x), unit.Undo(std::abs(x))};
    });
    Asker asker(FitModel(data, R"({"max_rules": 4})"), data.fields);
    for (const double x : {-0.8, -0.3, 0.5}) {
      EXPECT_NEAR(unit.Apply(asker.Estimate({unit.Undo(x)})), std::abs(x), 0.05)
          << offset << " + " << scale << " x";
    }
  }
}

double AwkwardNumber(Random& random, int style) {
  static constexpr std::array kOdd = {0.0,    -0.0,   1.0,    kNaN,     kInfinity, 1e300,
                                      -1e300, 1e-300, 5e-324, kLargest, -kLargest};
  switch (style) {
    case 0:
      return kOdd[random.Index(Count(kOdd))];
    case 1:
      return random.Index(10) == 0 ? AwkwardNumber(random, 0) : random.Normal();
    case 2:
      return 1e15 + random.Index(3);
    case 3:
      return std::exp(30 * random.Normal());
    case 4:
      return 5e-324 * random.Index(4);
    default:
      return random.Normal();
  }
}

void CheckAwkwardTable(uint64_t seed) {
  Random random(seed);
  const bool labels = random.Index(2) == 0;
  const std::array styles = {random.Index(6), random.Index(6), random.Index(6)};
  const int rows = std::array{1, 2, 3, 8, 25, 90}[random.Index(6)];
  const auto draw = [&](Random& from) -> Record {
    double y = AwkwardNumber(from, styles[2]);
    if (!std::isfinite(y)) y = 0;
    return {AwkwardNumber(from, styles[0]),
            std::vector{AwkwardNumber(from, styles[1]), AwkwardNumber(from, styles[0])},
            from.Index(5) == 0 ? Value() : Value(std::string(from.Index(3), 'k')),
            labels ? Value(std::string(1 + from.Index(1 + styles[2]), 'l')) : Value(y)};
  };
  const Dataset data =
      Generate({"x", "pair:array", "kind:text", labels ? "y:text" : "y"}, rows, draw, seed);
  const Model model = FitModel(data, random.Index(2) == 0 ? "{}" : R"({"rules": 3})");
  const std::string json = ModelToJson(model);
  ASSERT_EQ(ModelToJson(ModelFromJson(json)), json);
  for (int r = 0; r < Count(model.rules); ++r) {
    const std::string text = RuleText(model, r);
    ASSERT_FALSE(text.find("nan") != text.npos || text.find("inf") != text.npos) << text;
  }
  Asker asker(model, data.fields);
  for (int i = 0; i < 20; ++i) {
    const Record record = {AwkwardNumber(random, 0), std::vector{AwkwardNumber(random, 0), 1.0},
                           i % 2 == 0 ? "k" : "unseen"};
    ASSERT_TRUE(std::isfinite(asker.Anomaly(record)));
    if (labels) {
      const std::span<const double> probabilities = asker.Load(record).Probabilities();
      ASSERT_GE(std::ranges::min(probabilities), 0);
      ASSERT_NEAR(std::reduce(probabilities.begin(), probabilities.end()), 1, 1e-12);
    } else {
      ASSERT_TRUE(std::isfinite(asker.Estimate(record)));
    }
  }
}

TEST(Learning, AwkwardTablesGiveModelsThatLoadPrintAndAnswer) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    EXPECT_NO_THROW(CheckAwkwardTable(seed));
  }
}

std::vector<Rule> AnyRules(Random& random) {
  std::vector<Rule> rules(1 + random.Index(20));
  for (Rule& rule : rules) {
    for (int j = 0; j < 2; ++j) {
      if (random.Index(2) == 0) rule.terms.push_back({j, random.Normal(), random.Uniform()});
      rule.lines.push_back({random.Normal(), {random.Normal(), random.Normal()}});
    }
    rule.log_weight = 3 * random.Normal();
  }
  return rules;
}

RC_GTEST_PROP(Inference, SharesSumToOneHoweverFarTheRow, (uint64_t seed)) {
  Random random(seed);
  Inference inference(AnyRules(random), 2);
  for (const double far : {1.0, 1e3, kMaxMagnitude}) {
    const std::span<const double> shares = inference.Fire(std::array{far, -far * random.Uniform()});
    RC_ASSERT(std::ranges::min(shares) >= 0);
    RC_ASSERT(std::abs(std::reduce(shares.begin(), shares.end()) - 1) < 1e-12);
  }
}

RC_GTEST_PROP(Inference, MergingRulesWithoutConditionsChangesNoAnswer, (uint64_t seed)) {
  Random random(seed);
  std::vector<Rule> rules = AnyRules(random);
  Inference before(rules, 2);
  MergeUnconditional(rules);
  RC_ASSERT(std::ranges::count_if(rules, [](const Rule& rule) { return rule.terms.empty(); }) <= 1);
  Inference after(rules, 2);
  const std::array z = {random.Normal(), random.Normal()};
  for (const int k : {0, 1}) RC_ASSERT(std::abs(before.Infer(z)[k] - after.Infer(z)[k]) < 1e-10);
}

TEST(Learning, AWeakSignalInManyRowsStillEarnsRules) {
  const auto signal = [](double a, double b) { return 0.3 * a + 0.15 * std::cos(2 * b); };
  const auto rows = [&](int count, double noise) {
    return Generate({"a", "b", "y"}, count, [&](Random& random) -> Record {
      const double a = random.Normal();
      const double b = random.Normal();
      return {a, b, signal(a, b) + noise * random.Normal()};
    });
  };
  const Dataset data = rows(40000, 1);
  // A line is off by 0.106, which adds only 1% to its loss.
  EXPECT_LT(Asker(FitModel(data, R"({"max_rules": 8})"), data.fields).Rmse(rows(1000, 0)), 0.05);
}

}  // namespace
}  // namespace granular::test
