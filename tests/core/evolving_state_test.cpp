#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "core/base/limits.h"
#include "core/model/evolving.h"
#include "core/model/format.h"
#include "core/present/event_text.h"
#include "core/present/evolving_text.h"
#include "evolving_support.h"

namespace granular::test {
namespace {

constexpr int kKindsOfValue = 8;

// Ordinary values, and the kinds that break arithmetic.
double Draw(int kind, int row, Random& random) {
  static constexpr std::array kExtremes = {-1e150, -1e-300, -0.0, 5e-324, 1.0, 1e150};
  switch (kind) {
    case 0:
      return random.Normal() + 10 * (row % 3);
    case 1:
      return random.Uniform();
    case 2:
      return random.Normal() / random.Normal();
    case 3:
      return random.Index(2);
    case 4:
      return 7;
    case 5:
      return row;
    case 6:
      return random.Index(50) == 0 ? kNaN : random.Normal() * (row < 300 ? 1 : 1e6);
    default:
      return kExtremes.at(random.Index(Count(kExtremes)));
  }
}

struct Stream {
  Evolver blank;
  std::vector<Readings> rows;
  std::vector<std::optional<std::string>> labels;
};

Stream AnyStream(uint64_t seed) {
  static constexpr std::array kOptions = {
      R"({"label": "y"})", R"({"label": "y", "max_granules": 8, "half_life": 50})",
      R"({"label": "y", "resolution": 0.001, "half_life": 1e15, "alert_above": 0})",
      R"({"label": "y", "published": true, "max_granules": 16})",
      R"({"label": "y", "published": true, "merge": "hull", "beta": 1, "max_granules": 16})"};
  Random random(seed);
  std::vector<int> kinds(1 + random.Index(4));
  for (int& kind : kinds) kind = random.Index(kKindsOfValue);
  Stream stream{NewEvolver(Count(kinds), kOptions.at(random.Index(Count(kOptions)))), {}, {}};
  const int labels = random.Index(2) * random.Index(30);
  const int rows = 1 + random.Index(random.Index(4) == 0 ? 3000 : 600);
  for (int row = 0; row < rows; ++row) {
    Readings& readings = stream.rows.emplace_back();
    for (const int kind : kinds) readings.push_back(Draw(kind, row, random));
    const int label = random.Index(labels + 1);
    stream.labels.push_back(label > 0 ? std::optional(std::to_string(label)) : std::nullopt);
  }
  return stream;
}

Evolver Learned(const Stream& stream, std::vector<Event>* events = nullptr) {
  Evolver evolver = stream.blank;
  for (size_t i = 0; i < stream.rows.size(); ++i) {
    evolver.Learn(stream.rows[i], stream.labels[i], events);
  }
  return evolver;
}

// Puts every question, and expects sane answers.
void Examine(const Evolver& evolver, const Readings& row) {
  const double score = evolver.Anomaly(row).value_or(0);
  ASSERT_TRUE(score >= 0 && std::isfinite(score)) << score;
  const std::vector<Outline> clusters = evolver.Clusters();
  if (const std::optional<int64_t> id = evolver.Assign(row)) {
    ASSERT_EQ(std::ranges::count(clusters, *id, &Outline::id), 1);
  }
  if (const auto label = evolver.Classify(row)) {
    ASSERT_EQ(std::ranges::count(evolver.labels(), *label), 1);
  }
  const std::vector<BoxRule> rules = evolver.Rules();
  ASSERT_EQ(rules.empty(), evolver.rows_learned() == 0);
  ASSERT_LE(Count(rules), evolver.settings().max_granules);
  for (const BoxRule& rule : rules) {
    const BoxGrades grades = rule.box.GradesOf(row);
    ASSERT_TRUE(0 <= grades.lower && grades.lower <= grades.upper && grades.upper <= 1);
  }
}

RC_GTEST_PROP(EvolvingState, SavingAndLoadingChangesNothingLater, (uint64_t seed)) {
  const Stream stream = AnyStream(seed);
  Random random(seed + 1);
  Evolver evolver = stream.blank;
  for (size_t i = 0; i < stream.rows.size(); ++i) {
    evolver.Learn(stream.rows[i], stream.labels[i]);
    if (const int dice = random.Index(400); dice == 0) {
      evolver = *ModelFromJson(ModelToJson(ModelOf(evolver))).evolver;
    } else if (dice < 40) {
      const std::string saved = evolver.Save();
      evolver = stream.blank;
      evolver.Load(saved);
    }
  }
  std::vector<Event> events;
  RC_ASSERT(evolver.Save() == Learned(stream, &events).Save());
  RC_ASSERT(evolver.rows_seen() == Count(stream.rows));
}

RC_GTEST_PROP(EvolvingState, AnyStreamGivesSaneAnswersAndTexts, (uint64_t seed)) {
  const Stream stream = AnyStream(seed);
  std::vector<Event> events;
  const Evolver evolver = Learned(stream, &events);
  for (const double value : {0.0, 0.5, kMaxReading, -kMaxReading}) {
    Examine(evolver, Readings(evolver.inputs().size(), value));
  }
  std::string text;
  for (const Event& event : events) text += ReasonFor(event, evolver.inputs()) + "\n";
  const Model model = ModelOf(evolver);
  for (const BoxRuleText& rule : BoxRuleTexts(model)) text += rule.sentence + rule.conditions_json;
  for (const ClusterText& each : EvolvingClusterTexts(model))
    text += each.description + each.center_json;
  for (const char* word : {"nan", "inf", "null"}) RC_ASSERT(text.find(word) == std::string::npos);
}

RC_GTEST_PROP(EvolvingState, EachIdIsAnnouncedOnceAndEndsOnce, (uint64_t seed)) {
  std::vector<Event> events;
  const Evolver evolver = Learned(AnyStream(seed), &events);
  std::set<int64_t> live;
  int64_t newest = 0;
  for (const Event& event : events) {
    if (event.kind == EventKind::kBorn || event.kind == EventKind::kSplit) {
      RC_ASSERT(event.cluster_id > std::exchange(newest, event.cluster_id));
      live.insert(event.cluster_id);
    } else if (event.kind == EventKind::kDied || event.kind == EventKind::kMerged) {
      RC_ASSERT(live.erase(event.cluster_id) == 1U);
    }
  }
  for (const Outline& cluster : evolver.Clusters()) RC_ASSERT(live.erase(cluster.id) == 1U);
  RC_ASSERT(live.empty());
}

RC_GTEST_PROP(EvolvingState, DamagedBytesAreRefusedOrHarmless, (uint64_t seed)) {
  const Stream stream = AnyStream(seed);
  const std::string saved = Learned(stream).Save();
  const Readings row(stream.blank.inputs().size(), 0.5);
  Random random(seed + 1);
  for (int trial = 0; trial < 20; ++trial) {
    Evolver evolver = stream.blank;
    const std::string cut = saved.substr(0, random.Index(Count(saved)));
    RC_ASSERT(FaultOf([&] { evolver.Load(cut); }) == Fault::kDamagedValue);
    std::string changed = saved;
    changed[random.Index(Count(saved))] = static_cast<char>(random.Index(256));
    if (const std::optional<Fault> fault = FaultOf([&] { evolver.Load(changed); })) {
      RC_ASSERT(*fault == Fault::kDamagedValue);
      RC_ASSERT(evolver.Save() == stream.blank.Save());
    }
    for (int i = 0; i < 130; ++i) evolver.Learn(row);
    Examine(evolver, row);
  }
}

TEST(EvolvingState, AStateFitsOnlyItsOwnInputsAndMethod) {
  Evolver evolver = NewEvolver(2);
  evolver.Learn(Readings{1, 2});
  const std::string saved = evolver.Save();
  EXPECT_EQ(FaultOf([&] { NewEvolver(2).Load(saved); }), std::nullopt);
  EXPECT_EQ(FaultOf([&] { NewEvolver(3).Load(saved); }), Fault::kDamagedValue);
  EXPECT_EQ(FaultOf([&] { NewEvolver(2).Load(saved + '\0'); }), Fault::kDamagedValue);
  EXPECT_EQ(FaultOf([&] { NewEvolver(2, R"({"published": true})").Load(saved); }),
            Fault::kDamagedValue);
}

// The rows are made without the C library, so that the digest holds on every machine. It changes
// with any change to the learner, and then streams that are replayed would change too.
TEST(EvolvingState, EveryProcessorGivesTheSameBits) {
  ForEachSimdTarget([] {
    Random random(1);
    Evolver evolver = NewEvolver(7);
    Teach(evolver, 5000, [&](int row) {
      Readings readings(7, 2 * (row % 3));
      for (double& value : readings) value += random.Uniform() + random.Uniform();
      return readings;
    });
    EXPECT_EQ(evolver.Clusters().size(), 3);
    EXPECT_EQ(Hash(evolver.Save()), 11327247240328216657U);
  });
}

TEST(EvolvingState, UnitsAndConstantInputsChangeNoAnswer) {
  Random random(6);
  Evolver plain = NewEvolver(3);
  Evolver scaled = NewEvolver(4);
  for (int row = 0; row < 3000; ++row) {
    const Readings x = Around(6 * random.Index(4), 3, random);
    const Readings y = {x[0] * 0x1p40, -x[1], 3, x[2] * 0x1p-30};
    ASSERT_EQ(plain.Assign(x), scaled.Assign(y)) << row;
    ASSERT_EQ(plain.Anomaly(x), scaled.Anomaly(y)) << row;
    plain.Learn(x);
    scaled.Learn(y);
  }
  EXPECT_EQ(plain.Clusters().size(), 4);
}

TEST(EvolvingState, ABadRowIsCountedAndChangesNothingElse) {
  Evolver evolver = NewEvolver(2);
  evolver.Learn(Readings{1, 2});
  Evolver counted = evolver;
  counted.SkipRows(3);
  for (const double bad : {kNaN, -kInfinity, 1e151}) evolver.Learn(Readings{1, bad}, "label");
  EXPECT_EQ(evolver.Save(), counted.Save());
  EXPECT_EQ(evolver.rows_seen(), 4);
}

TEST(EvolvingState, LabelsBeyondTheLimitsCountAsUnknown) {
  Evolver evolver = NewEvolver(1);
  evolver.Learn(Readings{0}, std::string(kMaxLabelBytes + 1, 'x'));
  evolver.Learn(Readings{0}, "\xff");
  EXPECT_EQ(evolver.Classify(Readings{0}), std::nullopt);
  for (int i = 0; i < 2 * kMaxLabels; ++i) evolver.Learn(Readings{1}, std::to_string(i));
  EXPECT_EQ(Count(evolver.labels()), kMaxLabels);
}

}  // namespace
}  // namespace granular::test
