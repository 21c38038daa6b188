#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "core/present/event_text.h"
#include "evolving_support.h"

namespace granular::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::SizeIs;

class EvolvingInputs : public testing::TestWithParam<int> {
 protected:
  const int inputs = GetParam();
  Random random{static_cast<uint64_t>(inputs)};
  Evolver evolver = NewEvolver(inputs);
};

INSTANTIATE_TEST_SUITE_P(Counts, EvolvingInputs, testing::Values(1, 2, 5, 10, 50));

TEST_P(EvolvingInputs, HealthyStreamsAreQuiet) {
  const std::vector<std::function<Readings(int)>> streams = {
      [&](int) { return Around(0, inputs, random); },
      [&](int) { return Around(20 * random.Index(3), inputs, random); },
      [&](int) { return Around(3 * random.Normal(), inputs, random); },
      [&](int) {
        Readings row(inputs);
        for (double& value : row) value = -std::log(random.Uniform());
        return row;
      },
      [&](int) {
        Readings row = Around(0, inputs, random);
        for (double& value : row) value = std::round(value / 2);
        return row;
      },
      [&](int) { return Around(random.Uniform() < 0.03 ? 40 : 0, inputs, random); },
      [&](int) {
        Readings row = Around(0, inputs, random);
        row[0] = std::exp(row[0]);
        return row;
      }};
  for (int stream = 0; stream < Count(streams); ++stream) {
    Evolver fresh = evolver;
    const std::vector<DatedEvent> events = Teach(fresh, 10000, streams[stream]);
    const std::vector<DatedEvent> alerts = OfKind(events, EventKind::kAnomaly);
    EXPECT_LE(alerts.size(), 10) << "stream " << stream;
    EXPECT_TRUE(alerts.empty() || alerts[0].row >= Alarm::kWarmUpRows) << "stream " << stream;
    EXPECT_THAT(OfKind(events, EventKind::kMoved), IsEmpty()) << "stream " << stream;
  }
}

TEST_P(EvolvingInputs, EightSigmasInOneInputAlertAtOnce) {
  const int odd = inputs / 2;
  const std::vector<DatedEvent> events = Teach(evolver, 3000, [&](int row) {
    const double center = 100 * (row % 2);
    Readings readings = Around(center, inputs, random);
    if (row % 700 == 500) readings[odd] = center - 8;
    return readings;
  });
  const auto at = [&](int row) {
    return testing::AllOf(Field(&DatedEvent::row, row), Field(&Event::input, odd));
  };
  EXPECT_THAT(OfKind(events, EventKind::kAnomaly),
              ElementsAre(at(500), at(1200), at(1900), at(2600)));
}

TEST_P(EvolvingInputs, ASpikyInputHidesNoFaultInAnother) {
  Evolver wider = NewEvolver(inputs + 1);
  const std::vector<DatedEvent> events = Teach(wider, 4000, [&](int row) {
    Readings readings = Around(0, inputs + 1, random);
    readings[0] = std::exp(readings[0]);
    if (row >= 1000 && row % 500 == 0) readings[1] = 8;
    return readings;
  });
  EXPECT_EQ(std::ranges::count(OfKind(events, EventKind::kAnomaly), 1, &Event::input), 6);
}

TEST_P(EvolvingInputs, SlowDriftIsReportedBeforeItIsHalfDone) {
  const std::vector<DatedEvent> events = Teach(evolver, 4000, [&](int row) {
    Readings readings = Around(0, inputs, random);
    readings.back() += 14.0 * std::max(row - 1000, 0) / 3000;
    return readings;
  });
  const std::vector<DatedEvent> moves = OfKind(events, EventKind::kMoved);
  ASSERT_FALSE(moves.empty());
  EXPECT_GT(moves[0].row, 1000);
  EXPECT_LT(moves[0].row, 2500);
  EXPECT_EQ(moves[0].input, inputs - 1);
  EXPECT_NEAR(moves[0].value, 0, 0.5);
  EXPECT_LE(moves.size(), 5);
}

TEST_P(EvolvingInputs, UniformNoiseIsOneCluster) {
  WeightedMean clusters;
  Teach(evolver, 10000, [&](int row) {
    if (row % 100 == 99) clusters.Add(Count(evolver.Clusters()), 1);
    Readings readings(inputs);
    for (double& value : readings) value = random.Uniform();
    return readings;
  });
  EXPECT_EQ(clusters.value(), 1);
}

TEST_P(EvolvingInputs, ANewClusterNeverTakesAUsedId) {
  const auto id_at = [&](double center) {
    return evolver.Assign(Readings(inputs, center)).value();
  };
  const auto teach = [&](std::vector<double> centers) {
    return Teach(evolver, 4000, [&](int) {
      return Around(centers[random.Index(Count(centers))], inputs, random);
    });
  };
  teach({0, 30, 60});
  const std::vector ids = {id_at(0), id_at(30), id_at(60)};
  EXPECT_THAT(std::set(ids.begin(), ids.end()), SizeIs(3));
  const int64_t ids_used = evolver.State().adaptive.value().lineage.ids_used;

  EXPECT_THAT(OfKind(teach({0, 60}), EventKind::kDied),
              ElementsAre(Field(&Event::cluster_id, ids[1])));
  const std::vector<DatedEvent> events = teach({0, 60, 100});
  EXPECT_THAT(OfKind(events, EventKind::kBorn), ElementsAre(Field(&Event::cluster_id, id_at(100))));
  EXPECT_GT(id_at(100), ids_used);
  EXPECT_EQ(id_at(0), ids[0]);
  EXPECT_EQ(id_at(60), ids[2]);
  // The new state alerts until it is known, and no longer.
  EXPECT_THAT(OfKind(events, EventKind::kAnomaly),
              SizeIs(testing::AllOf(testing::Ge(3), testing::Le(15))));
}

TEST(EvolvingEvents, StraysAlertAndBecomeNoCluster) {
  for (const double noise : {1.0, 0.0}) {
    Random random(1);
    Evolver evolver = NewEvolver(2);
    const std::vector<DatedEvent> events = Teach(evolver, 1500, [&](int row) {
      const double a = row == 800 ? 900 : (row == 1200 ? 20 : noise * random.Normal());
      return Readings{a, random.Normal()};
    });
    EXPECT_THAT(events, ElementsAre(Field(&Event::kind, EventKind::kBorn),
                                    Field(&DatedEvent::row, 800), Field(&DatedEvent::row, 1200)));
    EXPECT_EQ(events.back().kind, EventKind::kAnomaly);
    EXPECT_THAT(evolver.Clusters(), ElementsAre(Field(&Outline::id, 1)));
  }
}

TEST(EvolvingEvents, WildValuesAlertHoweverOftenTheyCome) {
  for (const double size : {1e4, 1e8}) {
    Random random(7);
    Evolver evolver = NewEvolver(2);
    const std::vector<DatedEvent> events = Teach(evolver, 12000, [&](int row) {
      const bool is_wild = row >= 2000 && row % 50 == 0;
      return Readings{(is_wild ? size : 1) * (0.01 + random.Uniform()), random.Uniform()};
    });
    EXPECT_THAT(OfKind(events, EventKind::kAnomaly), SizeIs(200)) << size;
  }
}

TEST(EvolvingEvents, OneRowInAHundredIsNoState) {
  const std::vector<std::function<double(Random&)>> faults = {
      [](Random&) { return 9999; },
      [](Random& random) {
        return (random.Index(2) - 0.5) * std::pow(10, 3 + 6 * random.Uniform());
      }};
  for (const auto& fault : faults) {
    int planted = 0;
    int raised = 0;
    for (int seed = 0; seed < 6; ++seed) {
      Random random(seed);
      Evolver evolver = NewEvolver(1);
      const std::vector<DatedEvent> events = Teach(evolver, 8000, [&](int row) {
        const bool is_wild = row >= Alarm::kWarmUpRows && random.Index(100) == 0;
        planted += is_wild ? 1 : 0;
        return Readings{is_wild ? fault(random) : random.Normal()};
      });
      raised += Count(OfKind(events, EventKind::kAnomaly));
    }
    EXPECT_NEAR(raised, planted, 0.02 * planted);
  }
}

// Its steps are too small for granules of their own, beside the other state.
TEST(EvolvingEvents, ALevelThatHoldsAlertsFiveTimes) {
  Random random(8);
  Evolver evolver = NewEvolver(1);
  const std::vector<DatedEvent> events = Teach(evolver, 2400, [&](int row) {
    const double level = row >= 2050 ? 12 : (row < 1900 ? 1000 * (row / 100 % 2) : 0);
    return Around(level, 1, random);
  });
  std::vector<int> rows;
  for (const DatedEvent& event : OfKind(events, EventKind::kAnomaly)) rows.push_back(event.row);
  std::erase_if(rows, [](int row) { return row < 2000; });
  EXPECT_THAT(rows, ElementsAre(2050, 2051, 2052, 2053, 2054));
}

TEST(EvolvingEvents, RowsOfAnotherStateExcuseNothing) {
  Random random(9);
  Evolver evolver = NewEvolver(1);
  Teach(evolver, 2000, [&](int row) { return Around(40 * (row / 50 % 2), 1, random); });
  EXPECT_GT(evolver.Anomaly(Readings{8}), 3);
  EXPECT_GT(evolver.Anomaly(Readings{19}), 3);
}

TEST(EvolvingEvents, AYoungCloudSeldomSplits) {
  int split = 0;
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    Evolver evolver = NewEvolver(2);
    Teach(evolver, 1500, [&](int) {
      return seed % 2 == 0 ? Around(0, 2, random) : Readings{random.Uniform(), random.Uniform()};
    });
    split += evolver.State().adaptive.value().lineage.ids_used > 1 ? 1 : 0;
  }
  EXPECT_LE(split, 6);
}

TEST(EvolvingEvents, CloudsThatOverlapAreTwoClusters) {
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    Evolver evolver = NewEvolver(2);
    // Four standard deviations apart.
    Teach(evolver, 3000, [&](int) { return Around(2.83 * random.Index(2), 2, random); });
    EXPECT_NE(evolver.Assign(Readings{0, 0}), evolver.Assign(Readings{2.83, 2.83})) << seed;
    EXPECT_THAT(evolver.Clusters(), SizeIs(2)) << seed;
  }
}

TEST(EvolvingEvents, AWideRareStateIsAClusterAndNoAlarm) {
  Random random(2);
  Evolver evolver = NewEvolver(8);
  const std::vector<DatedEvent> events = Teach(evolver, 10000, [&](int) {
    const bool is_running = random.Index(10) == 0;
    Readings row = Around(0, 8, random);
    for (double& value : row) value = is_running ? 12 + 3 * value : 0.3 * value;
    return row;
  });
  EXPECT_NE(evolver.Assign(Readings(8, 12)), evolver.Assign(Readings(8, 0)));
  EXPECT_LE(OfKind(events, EventKind::kAnomaly).size(), 10);
}

TEST(EvolvingEvents, ABrokenCorrelationAlerts) {
  Random random(3);
  Evolver evolver = NewEvolver(2);
  Teach(evolver, 2000, [&](int) {
    const double load = random.Uniform();
    return Readings{load, load + 0.01 * random.Normal()};
  });
  EXPECT_LT(evolver.Anomaly(Readings{0.9, 0.9}), 2);
  EXPECT_GT(evolver.Anomaly(Readings{0.9, 0.1}), 3);
}

TEST(EvolvingEvents, ClustersThatPartSplitAndThoseThatMeetMerge) {
  Random random(4);
  Evolver evolver = NewEvolver(2);
  const auto teach = [&](double from, double to) {
    return Teach(evolver, 6000, [&](int row) {
      const double gap = from + (to - from) * std::min(row / 3000.0, 1.0);
      return Around(gap * (row % 2), 2, random);
    });
  };
  const std::vector<DatedEvent> splits = OfKind(teach(0, 12), EventKind::kSplit);
  ASSERT_FALSE(splits.empty());
  EXPECT_EQ(splits[0].other_id, 1);
  EXPECT_THAT(evolver.Clusters(), SizeIs(2));
  EXPECT_FALSE(OfKind(teach(12, 0), EventKind::kMerged).empty());
  EXPECT_THAT(evolver.Clusters(), SizeIs(1));
}

TEST(EvolvingEvents, AnEventIsRaisedExactlyWhereTheScoreIsAboveTheOption) {
  for (const double level : {1.2, 3.0}) {
    Random random(5);
    Evolver evolver = NewEvolver(3, fmt::format(R"({{"alert_above": {}}})", level));
    std::vector<int> above;
    const std::vector<DatedEvent> events = Teach(evolver, 6000, [&](int row) {
      Readings readings = Around(row % 300 == 0 ? 9 * random.Normal() : 0, 3, random);
      if (evolver.Anomaly(readings) > level) above.push_back(row);
      return readings;
    });
    std::vector<int> raised;
    for (const DatedEvent& event : OfKind(events, EventKind::kAnomaly)) raised.push_back(event.row);
    EXPECT_GT(above.size(), 5);
    EXPECT_EQ(raised, above);
  }
}

TEST(EvolvingEvents, ReasonsReadAsSentences) {
  const std::vector<Column> inputs = {{"temp_c"}, {"pump_on", ColumnKind::kCategory}};
  const auto reason = [&](const Event& event) { return ReasonFor(event, inputs); };
  const Range usual{61.2, 73.9};
  EXPECT_EQ(reason({.cluster_id = 3, .value = 96.5123, .usual = usual}),
            "temp_c is 96.5; cluster 3 runs at 61 to 74");
  EXPECT_EQ(reason({.cluster_id = 3, .value = 75, .usual = usual}),
            "temp_c is 75, which is odd beside the other readings; cluster 3 runs at 61 to 74");
  EXPECT_EQ(reason({.input = 1, .value = 0, .usual = {1, 1}}),
            "pump_on is false; the stream runs at true");
  EXPECT_EQ(reason({.kind = EventKind::kMoved, .value = 68.2, .usual = {78.9, 78.9}}),
            "temp_c moved from 68 to 79");
  EXPECT_EQ(reason({.kind = EventKind::kSplit, .cluster_id = 5, .other_id = 2, .usual = usual}),
            "cluster 5, with temp_c at 61 to 74, split from cluster 2");
}

}  // namespace
}  // namespace granular::test
