#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "core/learn/fit.h"
#include "core/model/format.h"
#include "support.h"

namespace granular::test {
namespace {

std::pmr::memory_resource* Heap() { return std::pmr::new_delete_resource(); }

struct Shape {
  int rows;
  bool labels;
  bool weights;
  double commonest_share;  // of the table that is one row
};

Dataset MixedTable(const Shape& shape, uint64_t seed) {
  const auto draw = [&](Random& random) -> Record {
    if (random.Uniform() < shape.commonest_share) {
      return {0.0, "none", std::vector{0.0, 0.0}, 1.0, shape.labels ? Value("a") : Value(0.0)};
    }
    const double x = random.Index(40);
    Value y = x + random.Index(3);
    if (shape.labels) y = x < 30 ? "a" : (x < 39 ? "b" : "c");
    return {random.Index(10) == 0 ? kNaN : x, std::string(1 + 70 * random.Index(4), 'k'),
            std::vector{1.0 * random.Index(5), random.Index(9) == 0 ? kInfinity : -0.0},
            1.0 * random.Index(4), random.Index(20) == 0 ? Value() : y};
  };
  return Generate({"x", "kind:text", "pair:array", "w", shape.labels ? "y:text" : "y"}, shape.rows,
                  draw, seed);
}

std::string FittedJson(Sketch& sketch) {
  const std::optional<Model> model = Fit(sketch.plan(), *sketch.sample());
  return model ? ModelToJson(*model) : "";
}

// Deals the rows out in a random order, and merges the parts in a random tree.
std::string FitInParts(Dataset data, const SharedPlan& plan, int count, Random& random) {
  for (int i = Count(data.records); i > 1; --i) {
    std::swap(data.records[i - 1], data.records[random.Index(i)]);
  }
  std::vector<std::unique_ptr<Sketch>> parts(count);
  for (auto& part : parts) part = std::make_unique<Sketch>(Heap());
  for (const Record& record : data.records) {
    AddRecord(*parts[random.Index(1 + random.Index(count))], plan, data, record);
  }
  while (parts.size() > 1) {
    std::swap(parts.back(), parts[random.Index(Count(parts))]);
    const std::unique_ptr<Sketch> part = std::move(parts.back());
    parts.pop_back();
    Sketch loaded(Heap());
    const bool through_bytes = random.Index(2) == 0;
    if (through_bytes) loaded.Load(part->Save());
    parts[random.Index(Count(parts))]->Merge(through_bytes ? loaded : *part);
  }
  return FittedJson(*parts.front());
}

RC_GTEST_PROP(Sample, AnyOrderSplitAndMergeTreeGivesTheSameModel, ()) {
  const Shape shape{*rc::gen::element(30, 300, 1500), *rc::gen::arbitrary<bool>(),
                    *rc::gen::arbitrary<bool>(), *rc::gen::element(0.0, 0.02, 0.5)};
  const uint64_t seed = *rc::gen::arbitrary<uint64_t>();
  const Dataset data = MixedTable(shape, seed);
  const std::string options =
      fmt::format(R"({{"max_rules": 2, "sample": {}{}}})", *rc::gen::element(10, 37, 100),
                  shape.weights ? R"(, "weight": "w")" : "");
  Random random(seed + 1);
  RC_ASSERT(FitInParts(data, PlanFor(data, options), *rc::gen::element(1, 2, 3, 9), random) ==
            ModelToJson(FitModel(data, options)));
}

TEST(Sample, FittingLeavesTheSketchAsItWas) {
  const Dataset data = MixedTable({600, true, false, 0.3}, 1);
  const char* options = R"({"sample": 50, "max_rules": 1})";
  const SharedPlan plan = PlanFor(data, options);
  Sketch sketch(Heap());
  std::string latest;
  for (int i = 0; i < Count(data.records); ++i) {
    AddRecord(sketch, plan, data, data.records[i]);
    if (i % 60 == 59) latest = FittedJson(sketch);
  }
  EXPECT_EQ(latest, ModelToJson(FitModel(data, options)));
}

TEST(Sample, ARowThatIsHalfTheTableGetsHalfTheWeight) {
  const Dataset data = Generate({"x", "y"}, 10000, [](Random& random) -> Record {
    return random.Index(2) == 0 ? Record{0.0, 0.0} : Record{random.Uniform(), 1.0};
  });
  for (int seed = 0; seed < 4; ++seed) {
    const SharedPlan plan = PlanFor(data, fmt::format(R"({{"sample": 100, "seed": {}}})", seed));
    Sketch sketch(Heap());
    for (const Record& record : data.records) AddRecord(sketch, plan, data, record);
    WeightedMean zeros;
    for (const SampledRow& row : sketch.sample()->Draw(plan.plan)) {
      zeros.Add(row.words[0] == 0 ? 1 : 0, row.weight);
    }
    EXPECT_NEAR(zeros.value(), 0.5, 0.03) << "seed " << seed;
  }
}

TEST(Sample, KeepsEveryRowOfARareLabelAndWeightsItBack) {
  int row = 0;
  const Dataset data = Generate({"x", "y:text"}, 10000, [&](Random& random) -> Record {
    return {random.Uniform(), ++row % 500 == 0 ? "rare" : "usual"};
  });
  const SharedPlan plan = PlanFor(data, R"({"sample": 200})");
  Sketch sketch(Heap());
  for (const Record& record : data.records) AddRecord(sketch, plan, data, record);
  std::map<std::string_view, int> counts;
  WeightedMean rare;
  for (const SampledRow& drawn : sketch.sample()->Draw(plan.plan)) {
    const std::string_view label = sketch.sample()->Bytes(drawn.words[1]);
    ++counts[label];
    rare.Add(label == "rare" ? 1 : 0, drawn.weight);
  }
  EXPECT_EQ(counts, (std::map<std::string_view, int>{{"rare", 20}, {"usual", 180}}));
  EXPECT_NEAR(rare.value(), 0.002, 1e-9);
}

TEST(Sample, WeightsSurviveSampling) {
  // One row in a hundred carries half of all weight.
  int row = 0;
  const Dataset data = Generate({"x", "w", "y"}, 10000, [&](Random& random) -> Record {
    const bool heavy = ++row % 100 == 0;
    return {random.Uniform(), heavy ? 99.0 : 1.0, heavy ? 1.0 : 0.0};
  });
  Asker asker(FitModel(data, R"({"sample": 1000, "weight": "w", "max_rules": 1})"), data.fields);
  EXPECT_NEAR(asker.Estimate({0.5}), 0.5, 0.05);
}

TEST(Sample, DrawsRowsHoweverSmallTheirWeights) {
  const Dataset data = Generate({"x", "w", "y"}, 200, [](Random& random) -> Record {
    const double x = random.Normal();
    return {x, 1e-320, 2 * x};
  });
  EXPECT_LT(Asker(FitModel(data, R"({"weight": "w", "sample": 50})"), data.fields).Rmse(data), 0.1);
}

TEST(Sample, ALoneCategoryOfCountedRowsIsAnInput) {
  Dataset data{Fields({"town:text", "n", "y"}), {}};
  for (int town = 0; town < 12; ++town) {
    data.records.push_back({fmt::format("t{}", town), 100.0 + town, 2.0 * town});
  }
  EXPECT_LT(Asker(FitModel(data, R"({"weight": "n"})"), data.fields).Rmse(data), 0.1);
}

TEST(Sample, ItsSizeStopsGrowingWithTheRows) {
  const auto saved_bytes = [](int rows) {
    const Dataset data = Generate({"x", "note:text", "y"}, rows, [](Random& random) -> Record {
      return {random.Uniform(), fmt::format("note {}", random.Uniform()), random.Uniform()};
    });
    const SharedPlan plan = PlanFor(data, R"({"sample": 100})");
    Sketch sketch(Heap());
    for (const Record& record : data.records) AddRecord(sketch, plan, data, record);
    return static_cast<double>(sketch.Save().size());
  };
  EXPECT_LT(saved_bytes(40000), 1.25 * saved_bytes(10000));
}

TEST(Sample, TheSeedChoosesOtherRows) {
  const Dataset data = MixedTable({500, false, false, 0}, 2);
  EXPECT_NE(ParameterDigest(FitModel(data, R"({"sample": 30, "seed": 1})")),
            ParameterDigest(FitModel(data, R"({"sample": 30, "seed": 2})")));
}

TEST(Sample, RefusesToMergeSketchesOfOtherPlans) {
  const Dataset data = MixedTable({1, false, false, 1}, 0);
  Sketch first(Heap());
  Sketch second(Heap());
  AddRecord(first, PlanFor(data), data, data.records[0]);
  AddRecord(second, PlanFor(data, R"({"seed": 1})"), data, data.records[0]);
  EXPECT_EQ(FaultOf([&] { first.Merge(second); }), Fault::kBadArgument);
}

}  // namespace
}  // namespace granular::test
