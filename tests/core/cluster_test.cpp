#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numbers>
#include <set>

#include "core/cluster/peaks.h"
#include "core/learn/fit.h"
#include "core/model/confusion.h"
#include "core/model/format.h"
#include "support.h"

namespace granular::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

// A column named y holds the true cluster, and is not shown to the fit.
Model FitClusters(const Dataset& data, std::string_view json = "{}") {
  Options options = ParseOptions(Task::kClusters, json);
  std::vector<Field> fields = data.fields;
  std::erase_if(fields, [](const Field& field) { return field.name == "y"; });
  const SharedPlan plan(MakePlan(Task::kClusters, std::nullopt, options, fields));
  std::pmr::monotonic_buffer_resource memory;
  Sketch sketch(&memory);
  for (const Record& record : data.records) AddRecord(sketch, plan, data, record);
  return Fit(plan.plan, *sketch.sample()).value();
}

int ClusterCount(const Model& model) { return Count(ClusterIds(model.rules)); }

int Assign(Asker& asker, const Record& record) {
  return ArgMax(asker.Load(record).ClusterMemberships());
}

double AdjustedRand(const Dataset& data, std::string_view options = "{}") {
  Asker asker(FitClusters(data, options), data.fields);
  Confusion confusion(std::pmr::get_default_resource());
  for (const Record& record : data.records) {
    confusion.Add(std::to_string(record.back().number), std::to_string(Assign(asker, record)));
  }
  return confusion.PairAgreement().at("adjusted_rand");
}

Dataset Blobs(int side, int rows) {
  return Generate({"a", "b", "y"}, rows, [&](Random& random) -> Record {
    const double across = random.Index(side);
    const double up = random.Index(side);
    return {across + 0.07 * random.Normal(), up + 0.07 * random.Normal(), across * side + up};
  });
}

TEST(Clusters, WorkedExample) {
  const Dataset data{Fields({"a", "b"}),
                     {{1, 1}, {2, 1.5}, {1.5, 3}, {10, 20}, {11, 22}, {12.5, 21}}};
  Asker asker(FitClusters(data), data.fields);
  std::vector<Rule> rules = asker.model().rules;
  ASSERT_EQ(rules.size(), 2);
  std::ranges::sort(rules, {}, [](const Rule& rule) { return rule.terms[0].center; });
  EXPECT_NEAR(rules[0].terms[0].center, -0.42029, 1e-5);
  EXPECT_NEAR(rules[1].terms[1].center, 0.45635, 1e-5);
  // These depend a little on the jitter that was drawn.
  EXPECT_NEAR(1 / rules[0].terms[0].sigma, 16.633, 0.4);
  EXPECT_NEAR(1 / rules[1].terms[1].sigma, 24.701, 0.4);
  EXPECT_NEAR(rules[0].log_weight, 5.3109, 0.03);
  EXPECT_NEAR(asker.Load({6, 11}).ClusterMemberships()[rules[0].cluster - 1], 0.99972, 2e-4);
}

TEST(Clusters, PublishedWorkedExample) {
  const Dataset data{Fields({"x"}), {{0.0}, {1}, {3}, {8}, {10}}};
  const Model model = FitClusters(data, R"({"published": true, "radius": 0.6})");
  ASSERT_EQ(model.rules.size(), 2);
  EXPECT_NEAR(model.rules[0].terms[0].center, -0.7333, 1e-4);
  EXPECT_NEAR(model.rules[0].terms[0].sigma, 0.3055, 1e-4);
  EXPECT_NEAR(model.rules[1].terms[0].center, 0.8, 1e-4);
  EXPECT_NEAR(model.rules[1].terms[0].sigma, 0.2828, 1e-4);
  // At z = 0.2 the pulls are 300 / 0.9333^2 and 200 / 0.6^2.
  EXPECT_THAT(Asker(model, data.fields).Load({6}).ClusterMemberships()[0],
              DoubleNear(0.38268, 1e-5));
}

TEST(Clusters, FindsManyBlobs) {
  EXPECT_GT(AdjustedRand(Blobs(5, 2000)), 0.99);
  EXPECT_GT(AdjustedRand(Blobs(7, 3000)), 0.99);
}

TEST(Clusters, EveryMethodFindsFourBlobs) {
  for (const char* options :
       {R"({"method": "fcm"})", R"({"method": "fcm", "clusters": 4, "fuzzifier": 1.5})",
        R"({"method": "subtractive"})", R"({"method": "subtractive", "published": true})",
        R"({"published": true})"}) {
    EXPECT_EQ(AdjustedRand(Blobs(2, 300), options), 1) << options;
  }
}

TEST(Clusters, FindsRings) {
  const Dataset data = Generate({"a", "b", "y"}, 1500, [](Random& random) -> Record {
    const double radius = 1 + random.Index(2);
    const double angle = 2 * std::numbers::pi * random.Uniform();
    return {radius * std::cos(angle) + 0.1 * random.Normal(),
            radius * std::sin(angle) + 0.1 * random.Normal(), radius};
  });
  EXPECT_GT(AdjustedRand(data), 0.95);
}

TEST(Clusters, FindsBlobsAmongManyColumnsOfNoise) {
  Dataset data = Blobs(5, 2000);
  Random random(1);
  for (int j = 0; j < 28; ++j) {
    data.fields.insert(data.fields.begin(), Fields({"noise" + std::to_string(j)})[0]);
    for (Record& record : data.records) record.insert(record.begin(), random.Normal());
  }
  EXPECT_GT(AdjustedRand(data), 0.9);
}

TEST(Clusters, AnomalySeesAColumnThatHoldsNoCluster) {
  const Dataset data = Generate({"a", "noise"}, 1000, [](Random& random) -> Record {
    return {10 * random.Index(2) + random.Normal(), random.Normal()};
  });
  Asker asker(FitClusters(data), data.fields);
  EXPECT_LT(asker.Anomaly({10, 0.5}), 1);
  EXPECT_GT(asker.Anomaly({5, 0.5}), 2);
  EXPECT_GT(asker.Anomaly({10, 12}), 3);
}

TEST(Clusters, NoiseIsOneCluster) {
  const std::map<std::string, std::function<Value(Random&)>> draws = {
      {"normal", [](Random& random) { return random.Normal(); }},
      {"uniform", [](Random& random) { return random.Uniform(); }},
      {"skewed", [](Random& random) { return std::exp(random.Normal()); }},
      {"ratings", [](Random& random) { return random.Index(5); }},
      {"gaps", [](Random& random) { return random.Uniform() < 0.2 ? kNaN : random.Normal(); }},
      {"wild", [](Random& random) { return random.Uniform() < 0.001 ? 1e9 : random.Normal(); }}};
  for (const auto& named : draws) {
    for (const int columns : {2, 12}) {
      const Dataset data = Generate(NumberedNames(columns, "kind:text"), 800, [&](Random& random) {
        Record record;
        for (int j = 0; j < columns; ++j) record.push_back(named.second(random));
        record.emplace_back(std::to_string(random.Index(3)));
        return record;
      });
      EXPECT_EQ(ClusterCount(FitClusters(data)), 1) << named.first << " in " << columns;
    }
  }
}

TEST(Clusters, ABellBesideAFlatColumnIsOneCluster) {
  for (int seed = 0; seed < 8; ++seed) {
    const auto draw = [](Random& random) -> Record {
      return {std::exp(random.Normal()), 18.0 + random.Index(60)};
    };
    const Dataset data = Generate({"spend", "age"}, seed % 2 == 0 ? 300 : 2000, draw, seed);
    EXPECT_EQ(ClusterCount(FitClusters(data)), 1) << seed;
  }
}

// Two near clusters, and a share of the rows whose first value is `far`.
Dataset WithFarRows(double share, const std::function<double(Random&)>& far) {
  return Generate({"a", "b", "y"}, 3000, [&](Random& random) -> Record {
    if (random.Uniform() < share) return {far(random), random.Normal(), 2};
    const double cluster = random.Index(2);
    return {50 + 10 * cluster + random.Normal(), random.Normal(), cluster};
  });
}

TEST(Clusters, ASmallGroupFarFromTheRestIsACluster) {
  for (const double place : {-1e4, 300.0, 1e6}) {
    const Dataset data = WithFarRows(0.01, [&](Random& random) { return place + random.Normal(); });
    EXPECT_EQ(ClusterCount(FitClusters(data)), 3) << place;
    EXPECT_GT(AdjustedRand(data), 0.99) << place;
  }
  const Dataset wide =
      WithFarRows(0.03, [](Random& random) { return 5000 + 1000 * random.Normal(); });
  EXPECT_EQ(ClusterCount(FitClusters(wide)), 3);
  EXPECT_GT(AdjustedRand(wide), 0.99);
}

TEST(Clusters, CodesAndSlipsOfUnitsAreNoCluster) {
  const auto slip = [](Random& random) { return 1000 * (55 + 5 * random.Normal()); };
  EXPECT_EQ(ClusterCount(FitClusters(WithFarRows(0.01, slip))), 2);
  EXPECT_EQ(ClusterCount(FitClusters(WithFarRows(0.03, [](Random&) { return -9999; }))), 2);
}

TEST(Clusters, CopiesOfRoundedNoiseAreOneCluster) {
  Dataset data = Generate({"a", "b"}, 200, [](Random& random) -> Record {
    return {std::round(5 * random.Normal()), std::round(5 * random.Normal())};
  });
  const std::vector<Record> once = data.records;
  for (int copy = 0; copy < 9; ++copy)
    data.records.insert(data.records.end(), once.begin(), once.end());
  EXPECT_EQ(ClusterCount(FitClusters(data)), 1);
}

TEST(Clusters, GapsFormNoCluster) {
  const Dataset data = Generate({"a", "b", "y"}, 1000, [](Random& random) {
    const double side = random.Index(2);
    Record record = {10 * side + random.Normal(), 10 * side + random.Normal(), side};
    if (random.Uniform() < 0.4) record[random.Index(2)] = Value();
    return record;
  });
  EXPECT_EQ(AdjustedRand(data), 1);
}

TEST(Clusters, CategoriesThatAgreeFormClusters) {
  const Dataset data =
      Generate({"p:text", "q:text", "r:text", "x", "y"}, 1500, [](Random& random) -> Record {
        const int kind = random.Index(3);
        const double truth = kind;
        const auto level = [&] {
          return std::to_string(random.Uniform() < 0.9 ? kind : random.Index(3));
        };
        return {level(), level(), level(), random.Normal(), truth};
      });
  EXPECT_GT(AdjustedRand(data), 0.9);
}

TEST(Clusters, OneCategoryDoesNotPartRowsWithTheSameNumbers) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    const Dataset data = Generate(
        {"a", "b", "kind:text"}, 2000,
        [](Random& random) -> Record {
          const int side = random.Index(2);
          return {8 * side + random.Uniform(), 8 * side + random.Uniform(),
                  random.Uniform() < 0.3 ? "either" : std::to_string(side)};
        },
        seed);
    EXPECT_EQ(ClusterCount(FitClusters(data)), 2) << seed;
  }
}

TEST(Clusters, ALoneCategoryGivesItsLevels) {
  for (const int levels : {2, 3, 8}) {
    const Dataset data = Generate({"kind:text"}, 400, [&](Random& random) -> Record {
      return {std::to_string(random.Index(levels))};
    });
    EXPECT_EQ(ClusterCount(FitClusters(data)), levels);
  }
}

TEST(Clusters, SubtractiveNarrowsItsRadiusToReachTheCount) {
  EXPECT_EQ(AdjustedRand(Blobs(5, 1000), R"({"method": "subtractive", "clusters": 25})"), 1);
}

TEST(Clusters, PeaksJoinOverHighSaddlesOnly) {
  const std::vector<double> densities = {1, 0.3, 0.64, 0.5};
  const std::vector<Saddle> saddles = {{{0, 1}, 0.3}, {{1, 2}, 0.16}, {{2, 3}, 0.5}};
  EXPECT_THAT(JoinPeaks(densities, saddles, 0.55, 0), ElementsAre(0, 0, 2, 2));
  EXPECT_THAT(JoinPeaks(densities, saddles, 0.55, 0.05), ElementsAre(0, 0, 0, 0));
}

// Small tables with ties, gaps and absurd values.
Dataset OddTable(uint64_t seed) {
  const auto number = [](Random& random) {
    const std::array values = {
        kNaN, 1e300, -1e-300, 1.0, 2.0, random.Normal(), random.Normal() + 9};
    return values.at(random.Index(Count(values)));
  };
  return Generate(
      {"a", "b", "kind:text"}, 1 + Random(seed).Index(60),
      [&](Random& random) -> Record {
        return {number(random), number(random),
                random.Uniform() < 0.2 ? Value() : std::to_string(random.Index(3))};
      },
      seed);
}

std::string AnyMethod() {
  return *rc::gen::element<std::string>("{}", R"({"method": "fcm"})",
                                        R"({"method": "subtractive"})", R"({"published": true})");
}

RC_GTEST_PROP(Clusters, RowOrderChangesNoBit, (uint64_t seed)) {
  Dataset data = OddTable(seed);
  const std::string options = AnyMethod();
  const std::string json = ModelToJson(FitClusters(data, options));
  std::ranges::reverse(data.records);
  RC_ASSERT(ModelToJson(FitClusters(data, options)) == json);
  RC_ASSERT(ModelToJson(ModelFromJson(json)) == json);
}

RC_GTEST_PROP(Clusters, MembershipsSumToOneAndEveryClusterWinsARow, (uint64_t seed)) {
  const Dataset data = OddTable(seed);
  Asker asker(FitClusters(data, AnyMethod()), data.fields);
  std::set<int> winners;
  for (const Record& record : data.records) winners.insert(Assign(asker, record));
  RC_ASSERT(Count(winners) == ClusterCount(asker.model()));
  for (const Record& record :
       std::vector<Record>{{1e308, -1e308, "new"}, {kNaN, 0.0, {}}, data.records[0]}) {
    const std::span<const double> memberships = asker.Load(record).ClusterMemberships();
    RC_ASSERT(std::ranges::min(memberships) >= 0);
    RC_ASSERT(std::abs(std::reduce(memberships.begin(), memberships.end()) - 1) < 1e-12);
    RC_ASSERT(std::isfinite(asker.Anomaly(record)));
  }
}

RC_GTEST_PROP(Clusters, ExactCountIsMetOrRefused, (uint64_t seed)) {
  const Dataset data = Generate(
      {"a", "b"}, *rc::gen::inRange(1, 80),
      [](Random& random) -> Record {
        return {std::floor(4 * random.Uniform()), std::floor(3 * random.Uniform())};
      },
      seed);
  std::set<std::pair<double, double>> distinct;
  for (const Record& record : data.records) distinct.emplace(record[0].number, record[1].number);
  const int wanted = *rc::gen::inRange(1, 15);
  const std::string options = fmt::format(R"({{"clusters": {}}})", wanted);
  if (wanted <= Count(distinct)) {
    RC_ASSERT(ClusterCount(FitClusters(data, options)) == wanted);
  } else {
    RC_ASSERT(FaultOf([&] { FitClusters(data, options); }) == Fault::kBadArgument);
  }
}

}  // namespace
}  // namespace granular::test
