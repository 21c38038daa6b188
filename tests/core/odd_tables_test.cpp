// Seeded odd tables and options. Whatever a fit returns must be a model that every function
// accepts. GRANULAR_ODD_TABLES=N tries N tables in place of the usual few.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "core/base/json.h"
#include "core/base/json_value.h"
#include "core/learn/fit.h"
#include "core/model/format.h"
#include "core/present/cluster_text.h"
#include "core/present/rule_json.h"
#include "core/present/rule_text.h"
#include "core/present/summary.h"
#include "drawing_support.h"
#include "support.h"

namespace granular::test {
namespace {

using testing::ContainsRegex;
using testing::Not;

template <class T>
T Pick(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.Index(Count(choices))];
}

// Columns that follow `hidden` are related to each other, so that there are rules to find.
double Shaped(int shape, double hidden, int row, Random& random) {
  switch (shape) {
    case 0:
      return 1;
    case 1:
      return row == 0 ? 1 : 0;
    case 2:
      return hidden > 0 ? 1 : 0;
    case 3:
      return std::round(2 * hidden);
    case 4:
      return hidden > 0.5 ? std::exp(2 * random.Normal()) : 0;
    case 5:
      return std::exp(30 * hidden);
    case 6:
      return row % 17 == 3 ? Pick(random, {1e9, 1e300, -1e300, kLargest}) : hidden;
    case 7:
      return std::abs(hidden) + 0.1 * random.Normal();
    case 8:
      return (hidden > 0 ? 10 : 0) + random.Normal();
    case 9:
      return Pick(random, {0.0, 5e-324, 1e-300, 1.0, 1e300, kLargest, -kLargest});
    case 10:
      return random.Normal();
    default:
      return hidden;
  }
}

std::vector<double> OddNumbers(std::span<const double> hidden, Random& random) {
  const int shape = random.Index(13);
  const double scale = Pick(random, {1.0, 1.0, 1.0, 1.0, -1.0, 1e5, 1e300, 1e307, 1e-300, 1e-322});
  const double offset = Pick(random, {0.0, 0.0, 0.0, 0.0, 0.0, 1.7e9, 1e15, -1e308});
  const double gaps = Pick(random, {0.0, 0.0, 0.0, 0.0, 0.0, 0.1, 0.5, 0.95});
  std::vector<double> numbers;
  for (int i = 0; i < Count(hidden); ++i) {
    const double number = offset + scale * Shaped(shape, hidden[i], i, random);
    numbers.push_back(random.Uniform() < gaps ? kNaN : number);
  }
  return numbers;
}

void AddColumn(Dataset& data, const std::string& name, std::span<const double> hidden,
               Random& random) {
  Field& field = data.fields.emplace_back(Fields({name}).front());
  if (field.kind == ColumnKind::kNumber && random.Index(4) == 0) {
    field.unit = static_cast<Unit>(random.Index(Count(NamesOf(Unit()))));
  }
  const std::vector<double> numbers = OddNumbers(hidden, random);
  const double levels = Pick(random, {0.0, 0.5, 1.0, 3.0, 20.0});
  for (int i = 0; i < Count(hidden); ++i) {
    Value& value = data.records[i].emplace_back();
    if (std::isnan(numbers[i])) continue;
    if (field.kind == ColumnKind::kNumber) value = numbers[i];
    if (field.kind == ColumnKind::kArray) value = std::vector{numbers[i], numbers[i / 2]};
    if (field.kind == ColumnKind::kCategory) {
      value = fmt::format("v{}", std::lround(levels * (hidden[i] + 0.2 * random.Normal())));
    }
  }
}

void TakeMagnitudesOfLastColumn(Dataset& data) {
  for (Record& record : data.records) {
    record.back().number = Canonical(std::abs(record.back().number));
  }
}

Json OddOptions(Task task, Random& random) {
  Json options = {{"seed", random.Index(100)}};
  const auto sometimes = [&](const char* name, const Json& value) {
    if (random.Index(4) == 0) options[name] = value;
    return options.contains(name);
  };
  sometimes("sample", Pick(random, {10, 11, 50}));
  sometimes("inputs", Json::array({"x0"}));
  if (task == Task::kRegressor) sometimes("target_scale", "log");
  if (task == Task::kClusters) sometimes("method", Pick(random, {"fcm", "subtractive"}));
  const bool is_fcm = options.value("method", "") == "fcm";
  if (is_fcm) sometimes("fuzzifier", Pick(random, {1.01, 10.0}));
  if (sometimes("published", true)) {
    if (!is_fcm) sometimes("radius", Pick(random, {1e-6, 0.2, 1e6}));
    if (!options.contains("method")) sometimes("delta", Pick(random, {1e-6, 0.9, 1e6}));
    if (task != Task::kClusters) sometimes("joint", false);
    return options;
  }
  sometimes("weight", "w");
  if (task == Task::kClusters) {
    sometimes("clusters", Pick(random, {1, 2, 5, 64}));
    return options;
  }
  sometimes("coverage", Pick(random, {0.5, 0.9, 0.999}));
  if (!sometimes("rules", Pick(random, {1, 2, 7, 40}))) {
    sometimes("max_rules", Pick(random, {1, 2, 3}));
  }
  return options;
}

Dataset OddTable(Task task, const Json& options, Random& random) {
  std::vector<double> hidden(1 + random.Index(Pick(random, {3, 12, 60, 300})));
  for (double& value : hidden) value = random.Normal();
  Dataset data{{}, std::vector<Record>(hidden.size())};
  for (int j = random.Index(5); j >= 0; --j) {
    AddColumn(data, fmt::format("x{}{}", j, Pick(random, {"", "", "", ":text", ":array"})), hidden,
              random);
  }
  if (options.contains("weight")) {
    AddColumn(data, "w", hidden, random);
    data.fields.back().unit = Unit::kPlain;
    TakeMagnitudesOfLastColumn(data);
  }
  AddColumn(data, task == Task::kClassifier ? "y:text" : "y", hidden, random);
  if (options.contains("target_scale")) TakeMagnitudesOfLastColumn(data);
  for (int copies = Pick(random, {0, 0, 0, 1, 200}); copies > 0; --copies) {
    data.records.push_back(data.records[random.Index(Count(data.records))]);
  }
  return data;
}

// The rows go in turn to each of the workers. Nothing if the table is refused or has no usable row.
std::optional<Model> FitInParts(Task task, const Json& options, const Dataset& data, int workers) {
  std::optional<Model> model;
  try {
    const auto target = task == Task::kClusters ? std::nullopt : std::optional<std::string>("y");
    const SharedPlan plan(MakePlan(task, target, ParseOptions(task, options.dump()), data.fields));
    Sketch whole(std::pmr::new_delete_resource());
    for (int worker = workers - 1; worker >= 0; --worker) {
      Sketch part(std::pmr::new_delete_resource());
      for (int i = worker; i < Count(data.records); i += workers) {
        AddRecord(part, plan, data, data.records[i]);
      }
      whole.Merge(part);
    }
    model = Fit(plan.plan, *whole.sample());
  } catch (const Error& error) {
    if (error.fault() == Fault::kInternal) throw;
  }
  return model;
}

void ExpectShares(std::span<const double> shares) {
  ASSERT_NEAR(std::accumulate(shares.begin(), shares.end(), 0.0), 1, 1e-9);
  ASSERT_GE(std::ranges::min(shares), 0);
}

void ExpectAnswers(const Model& model, const Dataset& data) {
  Asker asker(model, data.fields);
  const Examinee examinee(model, "", std::nullopt);
  Evaluation evaluation(std::pmr::new_delete_resource());
  std::vector<Record> records = data.records;
  for (const double far : {0.0, kLargest, -kLargest, kNaN}) {
    Record& record = records.emplace_back(records.front());
    for (size_t j = 0; j < record.size(); ++j) {
      if (data.fields[j].kind == ColumnKind::kNumber) record[j] = far;
    }
  }
  for (const Record& record : records) {
    Predictor& predictor = asker.Load(record);
    if (model.task == Task::kRegressor) {
      ASSERT_TRUE(std::isfinite(predictor.Estimate()));
    } else {
      ASSERT_NO_FATAL_FAILURE(ExpectShares(model.has_clusters() ? predictor.ClusterMemberships()
                                                                : predictor.Probabilities()));
    }
    ASSERT_TRUE(std::isfinite(predictor.Anomaly().value_or(0)));
    evaluation.Add(examinee, predictor, model.has_clusters() ? Cell() : record.back().cell());
  }
  EXPECT_TRUE(Json::accept(EvaluationJson(evaluation)));
}

void ExpectPrints(const Model& model) {
  const auto is_readable = Not(ContainsRegex("\\b(nan|inf)\\b"));
  EXPECT_TRUE(Json::accept(SummaryJson(model)));
  for (int r = 0; r < Count(model.rules); ++r) {
    EXPECT_THAT(RuleText(model, r), is_readable);
    EXPECT_TRUE(Json::accept(ConditionsJson(model, r)));
    EXPECT_TRUE(Json::accept(ConsequentJson(model, r)));
  }
  if (!model.has_clusters()) return;
  for (const ClusterText& cluster : ClusterTexts(model)) {
    EXPECT_THAT(cluster.description, is_readable);
    EXPECT_TRUE(Json::accept(cluster.center_json));
  }
}

// Changes or removes a few values at random. Most such edits are refused.
void ExpectEditRefusedOrUsable(Json document, const Dataset& data, bool draws, Random& random) {
  for (int edits = random.Index(3); edits >= 0; --edits) {
    Json* parent = &document;
    auto place = parent->begin();
    while (true) {
      place = std::next(parent->begin(), random.Index(Count(*parent)));
      if (!place->is_structured() || place->empty() || random.Index(8) == 0) break;
      parent = &*place;
    }
    if (!place->is_number() || random.Index(4) == 0) {
      parent->erase(place);
    } else if (place->is_number_integer()) {
      *place = Pick(random, {-1, 0, 1, 2, 2147483647});
    } else {
      *place = Pick(random, {0.0, 5e-324, 1e-50, -1.0, 1e50, -1e50, kLargest, -kLargest});
    }
  }
  SCOPED_TRACE("edited");
  try {
    const Model model = ModelFromJson(document.dump());
    EXPECT_NO_THROW(ModelFromJson(ModelToJson(model)));
    ExpectPrints(model);
    ExpectAnswers(model, data);
    if (draws) ExpectSoundPictures(model);
  } catch (const Error& error) {
    if (error.fault() == Fault::kInternal) throw;
  }
}

void TryTable(int seed) {
  Random random(seed);
  const auto task = Pick(random, {Task::kRegressor, Task::kClassifier, Task::kClusters});
  const Json options = OddOptions(task, random);
  const Dataset data = OddTable(task, options, random);
  SCOPED_TRACE(fmt::format("table {}: {} rows for {}, {}", seed, data.records.size(),
                           NamesOf(task)[static_cast<int>(task)], options.dump()));
  try {
    std::optional<Model> model = FitInParts(task, options, data, 1);
    if (!model) return;
    const std::string text = ModelToJson(*model);
    EXPECT_TRUE(ModelToJson(ModelFromJson(text)) == text);
    const std::optional<Model> merged = FitInParts(task, options, data, 3);
    EXPECT_TRUE(merged && ModelToJson(*merged) == text);
    ExpectAnswers(*model, data);
    ExpectPrints(*model);
    const bool draws = seed % 4 == 0;
    if (draws) ExpectSoundPictures(*model);
    const Dataset few{data.fields, {data.records.front(), data.records.back()}};
    for (int edit = 0; edit < 4; ++edit) {
      ExpectEditRefusedOrUsable(Json::parse(text), few, draws, random);
    }
    model->description.reset();
    ExpectPrints(*model);
  } catch (const Error& error) {
    ADD_FAILURE() << error.what();
  }
}

TEST(OddTables, GiveModelsThatRoundTripAnswerAndPrint) {
  const char* asked = std::getenv("GRANULAR_ODD_TABLES");
  const int tables = asked == nullptr ? 300 : std::stoi(asked);
  for (int seed = 0; seed < tables; ++seed) TryTable(seed);
}

}  // namespace
}  // namespace granular::test
