// What fitted type-2 models promise about new rows.
#include <gtest/gtest.h>

#include "core/model/format.h"
#include "core/present/rule_json.h"
#include "core/present/type2_text.h"
#include "support.h"

namespace granular::test {
namespace {

using Draw = std::function<Record(Random&)>;

// The noise rises tenfold along b.
Record Uneven(Random& random) {
  const double a = random.Uniform();
  const double b = random.Uniform();
  return {a, b, 5 * a - 2 + (0.1 + 0.9 * b) * random.Normal()};
}

Dataset Rows(const Draw& draw, int count, uint64_t seed = 0) {
  return Generate({"a", "b", "y"}, count, draw, seed);
}

// One type-1 rule keeps these tests quick.
Asker Fitted(const Dataset& data, std::string_view options = R"("coverage": 0.9)") {
  return {FitModel(data, fmt::format(R"({{"max_rules": 1, {}}})", options)), data.fields};
}

Range Ends(Asker& asker, const Record& record, std::optional<double> level = {}) {
  return asker.Load(record).EstimateInterval(level).ends;
}

double Width(Asker& asker, const Record& record) { return 2 * Ends(asker, record).HalfWidth(); }

double Coverage(Asker& asker, const Dataset& data, std::optional<double> level = {}) {
  WeightedMean covered;
  for (const Record& record : data.records)
    covered.Add(Ends(asker, record, level).Contains(record.back().number) ? 1 : 0, 1);
  return covered.value();
}

void ExpectSoundAnswers(const Dataset& data, const std::string& options) {
  const std::string json = ModelToJson(FitModel(data, options));
  Asker asker(ModelFromJson(json), data.fields);
  EXPECT_EQ(ModelToJson(asker.model()), json);
  for (const Record& record :
       {data.records[0], Record{1e300, -1e300, 0.0}, Record{Value(), 40.0, 0.0}}) {
    const Interval interval = asker.Load(record).EstimateInterval({});
    EXPECT_TRUE(std::isfinite(interval.ends.HalfWidth()) &&
                interval.ends.Contains(interval.estimate));
    EXPECT_EQ(interval.estimate, asker.Estimate(record));
  }
  for (int r = 0; r < asker.model().type2_rules(); ++r) {
    const std::string text =
        Type2RuleText(asker.model(), r) + Type2ConditionsJson(asker.model(), r);
    for (const char* fault : {"nan", "inf", "null"})
      EXPECT_EQ(text.find(fault), std::string::npos) << text;
  }
}

class EachType2Method : public testing::TestWithParam<std::string> {
 protected:
  static std::string Method() { return fmt::format(R"("method": "{}")", GetParam()); }
};

TEST_P(EachType2Method, CoversEachLevelAndKeepsTheEstimate) {
  const Dataset data = Rows(Uneven, 1500);
  const Dataset fresh = Rows(Uneven, 4000, 1);
  Asker asker = Fitted(data, Method());
  Asker type1 = Fitted(data, R"("seed": 0)");
  for (const double level : {0.5, 0.9, 0.99}) {
    EXPECT_NEAR(Coverage(asker, fresh, level), level, 0.1 * std::sqrt(level * (1 - level)));
  }
  for (const Record& record : std::span(fresh.records).first(50)) {
    const Interval inner = asker.Load(record).EstimateInterval(0.8);
    const Range outer = Ends(asker, record);
    EXPECT_EQ(inner.estimate, type1.Estimate(record));
    EXPECT_TRUE(outer.low < inner.ends.low && inner.ends.high < outer.high);
  }
  EXPECT_GT(Width(asker, {0.5, 0.9, 0.0}), 2.5 * Width(asker, {0.5, 0.1, 0.0}));
  EXPECT_GT(Width(asker, {2.0, 0.5, 0.0}), 2 * Width(asker, {0.9, 0.5, 0.0}));
  EXPECT_GT(Width(asker, {20.0, 0.5, 0.0}), 5 * Width(asker, {2.0, 0.5, 0.0}));
}

TEST_P(EachType2Method, GivesFiniteOrderedAnswersOnAwkwardTables) {
  const std::vector<Draw> draws = {
      [](Random& r) -> Record {
        return {r.Normal(), r.Normal(), 3.0};
      },
      [](Random& r) -> Record {
        return {1.0, 2.0, r.Normal()};
      },
      [](Random& r) -> Record {
        const double a = r.Index(3) - 1;
        return {a, -5.0 - a, 2 * a};
      },
      [](Random& r) -> Record {
        return {1e300 * r.Normal(), 1e-300 * r.Normal(), 1e300 * r.Normal()};
      },
      [](Random& r) -> Record {
        return {r.Index(20) == 0 ? 1e300 : r.Normal(), r.Index(8) > 0 ? Value() : Value(r.Normal()),
                r.Normal()};
      }};
  for (size_t table = 0; table < draws.size(); ++table) {
    SCOPED_TRACE(table);
    const std::string_view quick = GetParam().starts_with("it2") ? R"(, "iterations": 2)" : "";
    for (const int rows : {10, 40})
      ExpectSoundAnswers(Rows(draws[table], rows), "{" + Method() + "}");
    for (const int rows : {1, 40}) {
      ExpectSoundAnswers(Rows(draws[table], rows),
                         fmt::format(R"({{"published": true, {}{}}})", Method(), quick));
    }
  }
}

TEST_P(EachType2Method, AsPublishedFollowsALineAndTellsLabelsApart) {
  const std::string options = fmt::format(R"({{"published": true, {}}})", Method());
  const Dataset line = Rows(
      [](Random& r) -> Record {
        const double a = r.Uniform();
        return {a, 1.0, 100 + 10 * a + 0.2 * r.Normal()};
      },
      60);
  // A constant would be off by 2.9.
  EXPECT_LT(Asker(FitModel(line, options), line.fields).Rmse(line), 1.5);

  const Dataset blobs = Generate({"a", "b", "y:text"}, 150, [](Random& r) -> Record {
    const int label = r.Index(3);
    return {20 + 6 * label + r.Normal(), 10 + r.Normal(), std::to_string(label)};
  });
  EXPECT_GT(Asker(FitModel(blobs, options), blobs.fields).Accuracy(blobs), 0.95);
}

INSTANTIATE_TEST_SUITE_P(Intervals, EachType2Method,
                         testing::Values("it2_variation", "it2_justifiable",
                                         "it2_two_sample_subtractive", "it2_two_sample_fcm",
                                         "gt2_constant", "gt2_scaled"),
                         [](const auto& each) { return each.param; });

TEST(Intervals, HoldOnAverageWhenTheRowsAreFewOrCopied) {
  const Dataset fresh = Rows(Uneven, 500, 99);
  for (const int copies : {1, 4}) {
    WeightedMean coverage;
    for (int seed = 0; seed < 20; ++seed) {
      Dataset data = Rows(Uneven, 40, seed);
      data.records.resize(40 * copies);
      for (int i = 40; i < 40 * copies; ++i) data.records[i] = data.records[i % 40];
      Asker asker = Fitted(data);
      coverage.Add(Coverage(asker, fresh), 1);
    }
    EXPECT_NEAR(coverage.value(), 0.915, 0.035);
  }
}

TEST(Intervals, HoldOnALargeTable) {
  Asker asker = Fitted(Rows(Uneven, 20000));
  EXPECT_NEAR(Coverage(asker, Rows(Uneven, 10000, 1)), 0.9, 0.015);
}

TEST(Intervals, CountWildTargetsAsMissesAndAreNotStretchedByThem) {
  const Draw draw = [](Random& random) {
    Record record = Uneven(random);
    if (random.Uniform() < 0.04) record.back().number = 1e9;
    return record;
  };
  Asker asker = Fitted(Rows(draw, 4000));
  EXPECT_NEAR(Coverage(asker, Rows(draw, 10000, 1)), 0.9, 0.015);
  EXPECT_LT(Width(asker, {0.5, 0.5, 0.0}), 3);
}

TEST(Intervals, CoverRowsByWeight) {
  // Rows that weigh nine times as much are four times as noisy, and no input tells them apart.
  const auto rows = [](double heavy_share, uint64_t seed) {
    return Generate(
        {"a", "w", "y"}, 4000,
        [&](Random& r) -> Record {
          const bool is_heavy = r.Uniform() < heavy_share;
          return {r.Uniform(), is_heavy ? 9.0 : 1.0, (is_heavy ? 4 : 1) * r.Normal()};
        },
        seed);
  };
  Asker asker = Fitted(rows(0.1, 0), R"("coverage": 0.9, "weight": "w")");
  EXPECT_NEAR(Coverage(asker, rows(0.5, 1)), 0.9, 0.03);
}

TEST(Intervals, LeanTowardsASkewAndScaleWithALogTarget) {
  const Draw draw = [](Random& r) -> Record {
    const double a = r.Uniform();
    return {a, r.Uniform(), std::exp(5 * a + 0.5 * r.Normal())};
  };
  Asker asker = Fitted(Rows(draw, 1500), R"("coverage": 0.9, "target_scale": "log")");
  EXPECT_NEAR(Coverage(asker, Rows(draw, 4000, 1)), 0.9, 0.03);
  for (const double a : {0.1, 0.9}) {
    const Range ends = Ends(asker, {a, 0.5, 0.0});
    EXPECT_NEAR(std::log(ends.low), 5 * a - 0.82, 0.15);
    EXPECT_NEAR(std::log(ends.high), 5 * a + 0.82, 0.15);
  }
}

TEST(Intervals, WidenWhenAnInputThatMattersHasToBeGuessed) {
  Dataset data = Generate({"a", "idle", "fuel:text", "y"}, 600, [](Random& r) -> Record {
    const double a = r.Normal();
    const int fuel = r.Index(2);
    return {a, r.Normal(), fuel > 0 ? "oil" : "gas", 10 * a + 20 * fuel + r.Normal()};
  });
  Asker asker = Fitted(data);
  const double informed = Width(asker, {0.0, 0.0, "gas", 0.0});
  EXPECT_LT(Width(asker, {0.0, Value(), "gas", 0.0}), 1.1 * informed);
  EXPECT_GT(Width(asker, {0.0, 0.0, "peat", 0.0}), 4 * informed);
  for (Record& record : data.records) record[0] = Value();
  EXPECT_NEAR(Coverage(asker, data), 0.9, 0.05);
}

TEST(Intervals, FollowAChangeOfUnits) {
  const Dataset data = Rows(Uneven, 2000);
  Dataset moved = data;
  for (Record& record : moved.records)
    record = {-1e6 * record[0].number, 1e3 + record[1].number, 50 * record[2].number - 7e4};
  Asker asker = Fitted(data);
  Asker moved_asker = Fitted(moved);
  WeightedMean ratio;
  for (int i = 0; i < 200; ++i)
    ratio.Add(Width(moved_asker, moved.records[i]) / Width(asker, data.records[i]), 1);
  EXPECT_NEAR(ratio.value(), 50, 2.5);
}

TEST(LabelSets, GradesStayInformativeBesideAnIdleCategory) {
  const Dataset data = Generate({"a", "idle:text", "y:text"}, 300, [](Random& r) -> Record {
    const int label = r.Index(2);
    return {4 * label + r.Normal(), r.Index(2) > 0 ? "on" : "off", std::to_string(label)};
  });
  const std::vector<Range> grades = Fitted(data).Load({4.0, "on", "1"}).Grades();
  EXPECT_LT(grades.at(0).high, 0.1);
  EXPECT_GT(grades.at(1).low, 0.9);
}

TEST(LabelSets, HoldTheTrueLabelInAStratifiedSample) {
  const auto rows = [](int count, uint64_t seed) {
    return Generate(
        {"a", "y:text"}, count,
        [](Random& r) -> Record {
          const double u = r.Uniform();
          const int label = u < 0.7 ? 0 : u < 0.97 ? 1 : 2;
          return {label + r.Normal(), std::to_string(label)};
        },
        seed);
  };
  Asker asker = Fitted(rows(30000, 0), R"("coverage": 0.9, "sample": 3000)");
  WeightedMean covered;
  for (const Record& record : rows(5000, 1).records) {
    Predictor& predictor = asker.Load(record);
    const std::vector<int> labels = predictor.PlausibleLabels({});
    const std::vector<int> fewer = predictor.PlausibleLabels(0.5);
    ASSERT_EQ(fewer.at(0), ArgMax(predictor.Probabilities()));
    ASSERT_TRUE(fewer.size() <= labels.size() &&
                std::equal(fewer.begin(), fewer.end(), labels.begin()));
    covered.Add(std::ranges::count(labels, std::stoi(*record.back().text)), 1);
  }
  EXPECT_NEAR(covered.value(), 0.9, 0.025);
}

}  // namespace
}  // namespace granular::test
