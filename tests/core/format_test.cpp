#include "core/model/format.h"

#include <gtest/gtest.h>

#include "core/present/rule_json.h"
#include "core/present/rule_text.h"
#include "core/present/summary.h"
#include "support.h"

namespace granular::test {
namespace {

Dataset Mixed(bool labels) {
  const auto draw = [&](Random& random) -> Record {
    const double x = random.Normal();
    const bool is_gas = random.Index(2) == 0;
    const double y = std::exp(is_gas ? std::abs(x) : x);
    return {random.Index(8) == 0 ? kNaN : x, is_gas ? "gas" : "\"öl\"\n",
            std::vector{random.Normal(), random.Normal()}, 1.0,
            labels ? Value(y < 1 ? "low" : (y < 2 ? "middle" : "high")) : Value(y)};
  };
  return Generate({"x", "fuel:text", "pair:array", "constant", labels ? "y:text" : "y"}, 200, draw);
}

const std::vector<Model>& Models() {
  static const std::vector<Model> kModels = {
      FitModel(Mixed(false), R"({"rules": 2})"),
      FitModel(Mixed(false), R"({"rules": 1, "target_scale": "log"})"),
      FitModel(Mixed(true), R"({"rules": 2})"), FitModel(Mixed(true), R"({"rules": 1})"),
      FitModel(Mixed(true), R"({"published": true, "inputs": ["pair"], "radius": 2})")};
  return kModels;
}

std::vector<double> Answers(Predictor& predictor) {
  const Model& model = predictor.model();
  std::vector<double> answers;
  for (const double number : {0.0, 0.7, kNaN, -kLargest, 1e300}) {
    std::vector<Value> values;
    for (const Input& input : model.inputs) {
      Value& value = values.emplace_back();
      if (!input.used) continue;
      if (input.kind == ColumnKind::kNumber) value.number = number;
      if (input.kind == ColumnKind::kCategory) value.text = number > 0 ? "gas" : "peat";
      value.elements.assign(input.length, number);
    }
    std::vector<Cell> cells(values.size());
    std::ranges::transform(values, cells.begin(), &Value::cell);
    predictor.Load(cells);
    answers.push_back(predictor.Anomaly().value_or(0));
    if (model.task == Task::kRegressor) {
      answers.push_back(predictor.Estimate());
    } else {
      std::ranges::copy(predictor.Probabilities(), std::back_inserter(answers));
    }
  }
  return answers;
}

TEST(Format, BothFormsRoundTripExactly) {
  for (const Model& model : Models()) {
    const std::string json = ModelToJson(model);
    const std::string stored = ModelToStorage(model);
    EXPECT_EQ(ModelToStorage(ModelFromJson(json)), stored);
    EXPECT_EQ(ModelToJson(ModelFromStorage(stored)), json);
    Predictor fitted(model);
    Predictor loaded(ModelFromJson(json));
    EXPECT_EQ(Answers(loaded), Answers(fitted));
  }
}

TEST(Format, AnEditVoidsWhatWasObserved) {
  Model model = Models().front();
  ASSERT_TRUE(ModelFromJson(ModelToJson(model)).description.has_value());
  model.rules[0].lines[0].intercept += 1;
  EXPECT_FALSE(ModelFromJson(ModelToJson(model)).description.has_value());
}

TEST(Format, TextCutShortIsRefused) {
  const std::string json = ModelToJson(Models().front());
  for (size_t size = 0; size < json.size(); size += 37) {
    EXPECT_EQ(FaultOf([&] { ModelFromJson(json.substr(0, size)); }), Fault::kDamagedValue) << size;
  }
}

// Where the value that starts here ends.
size_t EndOfValue(std::string_view json, size_t place) {
  int depth = 0;
  for (bool quoted = false; place < json.size(); ++place) {
    const char letter = json[place];
    if (letter == '\\') ++place;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (depth < 0 || (depth == 0 && letter == ',')) break;
  }
  return std::min(place, json.size());
}

// Replaces, removes or doubles one value, member or element.
void Mutate(std::string& json, Random& random) {
  static constexpr std::array kValues = {
      "0",     "1",      "2",      "-1",         "7",          "1e-50",  "1e50", "-1e50",
      "1e308", "-1e308", "5e-324", "2147483647", "4294967296", "0.5",    "null", "true",
      "false", "[]",     "{}",     "[0,0]",      "\"\"",       "\"gas\""};
  const size_t mark = json.find_first_of(":,[", random.Index(Count(json)));
  if (mark == std::string::npos) return;
  const size_t size = EndOfValue(json, mark + 1) - mark;
  if (json[mark] != ',' || (json[mark + 1] != '"' && random.Index(2) == 0)) {
    json.replace(mark + 1, size - 1, kValues[random.Index(Count(kValues))]);
  } else {
    json.replace(mark, size,
                 random.Index(4) == 0 ? json.substr(mark, size).append(json, mark, size) : "");
  }
}

void ExpectUsable(const Model& model) {
  Predictor predictor(ModelFromStorage(ModelToStorage(model)));
  for (const double answer : Answers(predictor)) ASSERT_TRUE(std::isfinite(answer));
  for (int r = 0; r < Count(model.rules); ++r) {
    const std::string text = RuleText(model, r);
    ASSERT_FALSE(text.find("nan") != text.npos || text.find("inf") != text.npos) << text;
    ASSERT_TRUE(ConditionsJson(model, r).starts_with('{'));
    ASSERT_TRUE(ConsequentJson(model, r).starts_with('{'));
  }
  ASSERT_TRUE(SummaryJson(model).starts_with('{'));
  const std::string json = ModelToJson(model);
  ASSERT_EQ(ModelToJson(ModelFromJson(json)), json);
}

TEST(Format, AMutatedDocumentIsRefusedOrFullyUsable) {
  constexpr int kRounds = 800;
  Random random(1);
  for (const Model& model : Models()) {
    const std::string original = ModelToJson(model);
    int accepted = 0;
    for (int round = 0; round < kRounds && !HasFailure(); ++round) {
      std::string json = original;
      for (int left = 1 + random.Index(3); left > 0; --left) Mutate(json, random);
      SCOPED_TRACE(json);
      Model loaded;
      if (const std::optional<Fault> fault = FaultOf([&] { loaded = ModelFromJson(json); })) {
        EXPECT_EQ(fault, Fault::kDamagedValue);
      } else {
        ++accepted;
        EXPECT_NO_THROW(ExpectUsable(loaded));
      }
    }
    EXPECT_GT(accepted, kRounds / 20);
    EXPECT_LT(accepted, kRounds * 9 / 10);
  }
}

}  // namespace
}  // namespace granular::test
