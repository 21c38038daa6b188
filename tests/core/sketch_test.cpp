#include <gtest/gtest.h>

#include "core/learn/fit.h"
#include "core/model/format.h"
#include "support.h"

namespace granular::test {
namespace {

std::pmr::memory_resource* Heap() { return std::pmr::new_delete_resource(); }

std::string Stored(const Dataset& data, std::string_view options) {
  const SharedPlan plan = PlanFor(data, options);
  Sketch sketch(Heap());
  for (const Record& record : data.records) AddRecord(sketch, plan, data, record);
  return sketch.Save();
}

std::string StoredOfEveryKind(int rows, bool labels) {
  const auto draw = [&](Random& random) -> Record {
    const double x = random.Index(20);
    return {x, x < 5 ? Value() : Value(x < 12 ? "é" : ""), std::vector{x, kNaN},
            1.0 + random.Index(3), labels ? Value(x < 9 ? "a" : "b") : Value(x * x)};
  };
  return Stored(
      Generate({"x", "kind:text", "pair:array", "w", labels ? "y:text" : "y"}, rows, draw),
      R"({"sample": 12, "max_rules": 1, "weight": "w"})");
}

std::string WithChecksumMended(std::string bytes) {
  const size_t covered = bytes.size() - sizeof(uint64_t);
  SetWordAt(&bytes[covered], Hash(std::string_view(bytes).substr(0, covered)));
  return bytes;
}

std::optional<Fault> FaultOfLoading(std::string_view bytes) {
  return FaultOf([&] { Sketch(Heap()).Load(bytes); });
}

TEST(Sketch, RefusesEveryCutAndEveryChangedByte) {
  const std::string bytes = StoredOfEveryKind(8, true);
  EXPECT_EQ(FaultOfLoading(bytes), std::nullopt);
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 1;
    EXPECT_EQ(FaultOfLoading(changed), Fault::kDamagedValue) << at;
    EXPECT_EQ(FaultOfLoading(bytes.substr(0, at)), Fault::kDamagedValue) << at;
    EXPECT_EQ(FaultOfLoading(WithChecksumMended(bytes.substr(0, at) + "12345678")).has_value(),
              at != bytes.size() - sizeof(uint64_t))
        << at;
  }
}

TEST(Sketch, WhatPassesTheChecksCanBeMergedAndFitted) {
  Random random(1);
  int accepted = 0;
  for (const int rows : {8, 200}) {
    for (const bool labels : {false, true}) {
      const std::string bytes = StoredOfEveryKind(rows, labels);
      for (int attempt = 0; attempt < 400; ++attempt) {
        std::string changed = bytes;
        changed[random.Index(std::min(Count(bytes), 900))] = static_cast<char>(random.Index(256));
        changed = WithChecksumMended(changed);
        const std::optional<Fault> fault = FaultOf([&] {
          Sketch loaded(Heap());
          loaded.Load(changed);
          Sketch twice(Heap());
          twice.Merge(loaded);
          twice.Merge(loaded);
          EXPECT_EQ(FaultOfLoading(twice.Save()), std::nullopt);
          ModelToJson(Fit(twice.plan(), *twice.sample()).value());
          ++accepted;
        });
        EXPECT_NE(fault, Fault::kInternal);
      }
    }
  }
  EXPECT_GT(accepted, 50);
}

TEST(Sketch, RefusesAPlanWhoseColumnsAreNotItsInputsTargetAndWeight) {
  const auto fault_of = [](std::string_view task, int inputs, std::string_view columns) {
    WireWriter writer;
    writer.PutRaw("GSKT\1");
    writer.PutString(
        fmt::format(R"({{"task": "{}", "inputs": {}, "columns": [{}], "ignored": {{}}}})", task,
                    inputs, columns));
    writer.PutRaw(std::string(columns.find("array") == std::string_view::npos ? 4 : 5, '\0'));
    writer.PutWord(Hash(writer.written()));
    return FaultOfLoading(writer.written());
  };
  const std::string x_y = R"({"name": "x"}, {"name": "y"})";
  const std::string array = R"({"name": "v", "kind": "array"})";
  EXPECT_EQ(fault_of("regressor", 1, x_y), std::nullopt);
  EXPECT_EQ(fault_of("clusters", 1, array), std::nullopt);
  EXPECT_EQ(fault_of("regressor", 0, x_y), Fault::kDamagedValue);
  EXPECT_EQ(fault_of("regressor", 2, x_y), Fault::kDamagedValue);
  EXPECT_EQ(fault_of("classifier", 1, x_y), Fault::kDamagedValue);
  EXPECT_EQ(fault_of("evolving", 1, x_y), Fault::kDamagedValue);
  EXPECT_EQ(fault_of("clusters", 0, array), Fault::kDamagedValue);
  EXPECT_EQ(fault_of("clusters", 2, R"({"name": "x"}, {"name": "x"})"), Fault::kDamagedValue);
}

// Each part has the row once, and with most seeds turns it away.
TEST(Sketch, ARowThatIsFrequentOnlyAcrossThePartsIsFound) {
  for (int seed = 0; seed < 5; ++seed) {
    const std::string options = fmt::format(R"({{"sample": 10, "seed": {}}})", seed);
    Dataset all{Fields({"x", "y"}), {}};
    Sketch merged(Heap());
    for (int day = 0; day < 60; ++day) {
      Dataset part = Generate(
          {"x", "y"}, 40,
          [](Random& random) -> Record {
            return {random.Normal(), 1.0};
          },
          day);
      part.records.push_back({0.0, 50.0});
      all.records.insert(all.records.end(), part.records.begin(), part.records.end());
      Sketch loaded(Heap());
      loaded.Load(Stored(part, options));
      merged.Merge(loaded);
    }
    EXPECT_EQ(ModelToJson(Fit(merged.plan(), *merged.sample()).value()),
              ModelToJson(FitModel(all, options)));
  }
}

TEST(Sketch, MergingWithItselfOverAndOverMeetsTheLimitOnRows) {
  std::string bytes = StoredOfEveryKind(200, true);
  const std::optional<Fault> fault = FaultOf([&] {
    for (int round = 0; round < 64; ++round) {
      Sketch first(Heap());
      Sketch second(Heap());
      first.Load(bytes);
      second.Load(bytes);
      first.Merge(second);
      bytes = first.Save();
    }
  });
  EXPECT_EQ(fault, Fault::kOverLimit);
  Sketch largest(Heap());
  largest.Load(bytes);
  EXPECT_EQ(Fit(largest.plan(), *largest.sample()).value().training.value().rows_seen,
            int64_t{200} << 45);
}

}  // namespace
}  // namespace granular::test
