#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/draw/contour.h"
#include "core/draw/curves.h"
#include "core/draw/markup.h"
#include "core/draw/plot.h"
#include "core/draw/report.h"
#include "core/draw/subject.h"
#include "core/model/evolving.h"
#include "core/model/format.h"
#include "drawing_support.h"
#include "evolving_support.h"

namespace granular::test {
namespace {

using draw::Scale;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr double kDay = kSecondsPerDay;
constexpr double kYear2024 = 19723 * kDay;

std::vector<std::string> TickTexts(const Scale& scale, int most) {
  std::vector<std::string> texts;
  for (const draw::Tick& tick : scale.Ticks(most)) texts.push_back(tick.text);
  return texts;
}

std::vector<draw::CurvePoint> CurvesOf(const Model& model, int points) {
  std::vector<draw::CurvePoint> all;
  draw::TraceCurves(model, points, [&](const draw::CurvePoint& point) { all.push_back(point); });
  return all;
}

Dataset Hill() {
  return Generate({"a", "b", "town:text", "y"}, 200, [](Random& random) -> Record {
    const double a = 10 + 20 * random.Uniform();
    const bool is_ely = random.Index(3) == 0;
    return {a, random.Normal(), is_ely ? "Ely" : "York",
            std::abs(a - 20) + (is_ely ? 5 : 0) + random.Uniform()};
  });
}

TEST(Markup, EscapesToAscii) {
  EXPECT_EQ(draw::Escaped("a<b>&\"'"), "a&#60;b&#62;&#38;&#34;&#39;");
  EXPECT_EQ(draw::Escaped("\u00E9\u20AC\U0001F600"), "&#233;&#8364;&#128512;");
  EXPECT_EQ(draw::Escaped("\x01\n\u0085\uFFFF"), "&#9217;&#9226;&#65533;&#65533;");
}

TEST(Markup, ShortensBetweenCharacters) {
  EXPECT_EQ(draw::Fitted("short", 10), "short");
  EXPECT_EQ(draw::Fitted("\u4E00\u4E8C\u4E09\u56DB\u4E94\u516D", 4.5), "\u4E00\u4E8C\u2026\u516D");
  EXPECT_THAT(draw::Wrapped("000 000 000000000", 4.5), ElementsAre("000 000", "0000000", "00"));
}

TEST(Ticks, AreInTheColumnsUnits) {
  EXPECT_THAT(TickTexts(Scale({0.05, 0.33}), 4), ElementsAre("0.1", "0.2", "0.3"));
  EXPECT_THAT(TickTexts(Scale({2007, 2009}), 8), ElementsAre("2007", "2008", "2009"));
  EXPECT_THAT(TickTexts(Scale({-6000, 12000}), 4), ElementsAre("-5,000", "0", "5,000", "10,000"));
  EXPECT_THAT(TickTexts(Scale({kYear2024, kYear2024 + 800 * kDay}, Unit::kDate), 3),
              ElementsAre("2024", "2025", "2026"));
  EXPECT_THAT(TickTexts(Scale({kYear2024, kYear2024 + 200 * kDay}, Unit::kDate), 3),
              ElementsAre("2024-01", "2024-04", "2024-07"));
  EXPECT_THAT(TickTexts(Scale({kYear2024, kYear2024 + kDay}, Unit::kTimestamp), 3),
              ElementsAre("2024-01-01", "12:00", "2024-01-02"));
  EXPECT_THAT(TickTexts(Scale({8 * 3600, 10 * 3600}, Unit::kTime), 3),
              ElementsAre("08:00", "09:00", "10:00"));
  EXPECT_THAT(TickTexts(Scale({1, 1e4}, Unit::kPlain, 1e-9), 4),
              ElementsAre("3", "30", "300", "3,000"));
}

TEST(Contours, GoRoundAHoleTheOtherWay) {
  Matrix field(3, 3, 1);
  field[1][1] = 0;
  const std::vector<double> places = {0, 10, 20};
  std::vector<double> areas;
  for (const draw::Trace& loop : draw::Contours(field, 0.5, places, places)) {
    double area = 0;
    for (size_t i = 0; i < loop.size(); ++i) {
      const draw::Point next = loop[(i + 1) % loop.size()];
      area += (loop[i].x * next.y - next.x * loop[i].y) / 2;
    }
    areas.push_back(area);
  }
  EXPECT_THAT(areas, ElementsAre(400, -50));
}

TEST(Curves, SpanTheTrainingRowsOfEveryMethod) {
  const Dataset data = Hill();
  Dataset labelled = data;
  labelled.fields.back() = Fields({"y:text"}).front();
  for (Record& record : labelled.records) record.back() = record[0].number > 20 ? "far" : "near";
  std::vector<double> values;
  for (const Record& record : data.records) values.push_back(record[0].number);
  for (const char* options : {R"({"rules": 2})", R"({"published": true})",
                              R"({"published": true, "method": "gt2_scaled"})"}) {
    for (const Dataset* each : {&data, &std::as_const(labelled)}) {
      const Range range = draw::VariablesOf(FitModel(*each, options)).front().scale.range();
      EXPECT_NEAR(range.low, Extent(values).low, 1e-9) << options;
      EXPECT_NEAR(range.high, Extent(values).high, 1e-9) << options;
    }
  }
}

// With one input, each rule's grades on a plane are its strengths, up to a common factor.
TEST(Curves, AreTheGradesThatType2InferenceUses) {
  for (const auto& [terms, secondary] :
       {std::pair(R"("center": [-1, 1], "sigma": [2, 3])", "none"),
        std::pair(R"("center": [1, 1], "sigma": [2, 2])", "constant"),
        std::pair(R"("center": [1, 1], "sigma": [2, 2])", "scaled")}) {
    const Model model = ModelFromJson(fmt::format(
        R"({{"format": 1, "task": "regressor", "inputs": [{{"name": "x"}}], "target": {{"name": "y"}},
          "type2": {{"secondary": "{}", "rules": [
            {{"terms": [{{"feature": 0, {}}}], "intercept": [0, 0]}}, {{"intercept": [1, 1]}}]}}}})",
        secondary, terms));
    Type2Inference inference(model.type2.value().base);
    const std::vector<draw::CurvePoint> points = CurvesOf(model, 9);
    ASSERT_EQ(points.size(), 9 * inference.planes().size());
    for (int i = 0; i < Count(points); ++i) {
      inference.Fire({&points[i].x, 1});
      const AlphaPlane& plane = inference.planes()[i / 9];
      EXPECT_EQ(points[i].alpha.value_or(1), plane.alpha);
      EXPECT_NEAR(points[i].grade.low, plane.firing.lower(0) / plane.firing.upper(1), 1e-9);
      EXPECT_NEAR(points[i].grade.high, plane.firing.upper(0) / plane.firing.upper(1), 1e-9);
    }
  }
}

TEST(Response, IsTheModelsAnswerForATypicalRow) {
  const Dataset data = Hill();
  const Model model = FitModel(data, R"({"coverage": 0.9, "max_rules": 3})");
  Predictor predictor(model);
  draw::Subject subject(predictor);
  const auto named = [&](const char* name) {
    return &draw::FindVariable(model, subject.variables(), name);
  };
  const double b = named("b")->typical;
  Asker asker(model, data.fields);
  EXPECT_EQ(subject.Ask({{named("town"), 0}, {named("a"), 29}}, false).front().value,
            asker.Estimate({29.0, b, "Ely", {}}));
  EXPECT_EQ(subject.Ask({{named("a"), 12}}, true).front().band,
            asker.Load({12.0, b, "York", {}}).EstimateInterval({}).ends);
}

TEST(Plot, NamesTheCauseOfARefusal) {
  Predictor predictor(FitModel(Hill(), R"({"max_rules": 1})"));
  EXPECT_EQ(FaultOf([&] { draw::Plot(predictor, "twon"); }), Fault::kUndefinedColumn);
  EXPECT_EQ(FaultOf([&] { draw::Plot(predictor, "a", "a"); }), Fault::kBadArgument);
}

TEST(Report, ComparesWithTheLinearModelInPlainWords) {
  Model model = FitModel(Hill(), R"({"max_rules": 1})");
  const auto report = [&](double rmse) {
    model.training.value().validation = {{"rmse", rmse}, {"linear_rmse", 4}, {"rows", 40}};
    Predictor predictor(model);
    return draw::Report(predictor);
  };
  EXPECT_THAT(report(1), HasSubstr("off by 1. That is 75% less error than"));
  EXPECT_THAT(report(3.99), HasSubstr("does about as well"));
  EXPECT_THAT(report(5), HasSubstr("A plain linear formula did better"));
  EXPECT_THAT(report(5), HasSubstr("only a rough guide"));
  EXPECT_THAT(report(-1), Not(HasSubstr("off by")));
}

TEST(Pictures, OfOddStreamsAreSound) {
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto pick = [&](const auto& choices) { return choices.at(random.Index(Count(choices))); };
    const int inputs = 1 + random.Index(3);
    Evolver evolver =
        NewEvolver(inputs, pick(std::array{"{}", R"({"label": "y"})", R"({"published": true})"}));
    const double scale = pick(std::array{0.0, 1e-320, 1e-9, 1.0, 1e9, 1e149});
    const double offset = pick(std::array{0.0, 0.0, 1e15, -1e149});
    for (int rows = pick(std::array{0, 1, 2, 150}); rows > 0; --rows) {
      Readings row = Around(rows % 2 * 8, inputs, random);
      for (double& value : row) value = offset + scale * value;
      const bool has_label = evolver.settings().label && rows % 3 == 0;
      evolver.Learn(row, has_label ? std::optional<std::string_view>("a") : std::nullopt);
    }
    ExpectSoundPictures(ModelOf(std::move(evolver)));
  }
}

TEST(Pictures, OfOddRulesWrittenByHandAreSound) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const auto pick = [&](std::initializer_list<double> choices) {
      return choices.begin()[random.Index(Count(choices))];
    };
    const auto any = [&] { return pick({0, 0, 1, -3, 5e-324, 1e9, 1e50, -1e50}); };
    const auto size = [&] { return pick({1, 1, 2, 1e-50, 1e-9, 1e50}); };
    const auto scaling = [&] {
      return Scaling{pick({0, 0, 1e15, kLargest, -kLargest}), pick({1, 1, 5e-324, 1e-9, kLargest})};
    };
    const auto unit = [&] { return static_cast<Unit>(random.Index(Count(NamesOf(Unit())))); };
    Model model;
    const int kind = seed % 3;
    if (kind == 0) model.task = Task::kClusters;
    if (kind == 1) model.type2.emplace();
    if (kind != 0) model.target.scaling = scaling();
    if (kind != 0) model.target.unit = unit();
    for (int j = 0; j < 2; ++j) {
      model.inputs.emplace_back().name = fmt::format("x{}", j);
      model.inputs[j].unit = unit();
      Feature& feature = model.features.emplace_back();
      feature.input = j;
      feature.scaling = scaling();
      if (random.Index(3) == 0) feature.range.low = any();
      if (kind == 0 && random.Index(2) == 0) feature.log_shift = size();
    }
    for (int r = random.Index(3); r >= 0; --r) {
      if (model.type2) {
        const auto range = [](double a, double b) { return Extent(std::array{a, b}); };
        model.type2->base.rules.push_back({{{r % 2, range(any(), any()), range(size(), size())}},
                                           {},
                                           range(any(), any()),
                                           {any(), any()},
                                           {}});
      } else {
        Rule& rule = model.rules.emplace_back(
            Rule{{{0, any(), size()}, {1, any(), size()}}, any(), {}, kind == 0 ? r + 1 : 0});
        if (kind != 0) rule.lines = {{any(), {any(), any()}}};
      }
    }
    ExpectSoundPictures(ModelFromJson(ModelToJson(model)));
  }
}

}  // namespace
}  // namespace granular::test
