#include "support.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdlib>

#include "core/learn/fit.h"
#include "core/model/match.h"

namespace granular::test {
namespace {

// RapidCheck would take a new seed on each run. RC_PARAMS in the environment overrides this.
const int kSeedPropertyTests = setenv("RC_PARAMS", "seed=1 max_success=50", 0);

}  // namespace

std::vector<Field> Fields(const std::vector<std::string>& names) {
  std::vector<Field> fields;
  for (const std::string& name : names) {
    Field& field = fields.emplace_back();
    field.name = name.substr(0, name.find(':'));
    field.kind = ColumnKind::kNumber;
    if (name.ends_with(":text")) field.kind = ColumnKind::kCategory;
    if (name.ends_with(":array")) field.kind = ColumnKind::kArray;
  }
  return fields;
}

std::vector<std::string> NumberedNames(int count, const std::string& last) {
  std::vector<std::string> names;
  for (int j = 1; j <= count; ++j) names.push_back(fmt::format("x{}", j));
  names.push_back(last);
  return names;
}

Dataset Generate(const std::vector<std::string>& names, int rows,
                 const std::function<Record(Random&)>& draw, uint64_t seed) {
  Dataset data{Fields(names), {}};
  Random random(seed);
  for (int i = 0; i < rows; ++i) data.records.push_back(draw(random));
  return data;
}

SharedPlan PlanFor(const Dataset& data, std::string_view options) {
  const Field& target = data.fields[FindField(data.fields, "y", "the target")];
  const Task task = target.kind == ColumnKind::kCategory ? Task::kClassifier : Task::kRegressor;
  return SharedPlan(MakePlan(task, "y", ParseOptions(task, options), data.fields));
}

void AddRecord(Sketch& sketch, const SharedPlan& plan, const Dataset& data, const Record& record) {
  std::vector<Cell> cells;
  cells.reserve(plan.plan.columns.size());
  for (const Column& column : plan.plan.columns) {
    cells.push_back(record[FindField(data.fields, column.name, "the fit")].cell());
  }
  sketch.Add(plan, cells);
}

Model FitModel(const Dataset& data, std::string_view options) {
  const SharedPlan plan = PlanFor(data, options);
  Sketch sketch(std::pmr::new_delete_resource());
  for (const Record& record : data.records) AddRecord(sketch, plan, data, record);
  GRANULAR_CHECK(sketch.sample() != nullptr);
  std::optional<Model> model = Fit(plan.plan, *sketch.sample());
  if (!model) throw Error(Fault::kBadData, "no usable row");
  return std::move(*model);
}

Asker::Asker(Model model, const std::vector<Field>& fields)
    : predictor_(std::move(model)), places_(MatchInputs(predictor_.model().inputs, fields)) {}

Predictor& Asker::Load(const Record& record) {
  std::vector<Cell> cells;
  cells.reserve(places_.size());
  for (const int place : places_) cells.push_back(place < 0 ? Cell() : record[place].cell());
  predictor_.Load(cells);
  return predictor_;
}

double Asker::Probability(const Record& record, std::string_view label) {
  return Load(record).Probabilities()[model().target.FindLabel(label)];
}

const std::string& Asker::Label(const Record& record) {
  return model().target.labels[ArgMax(Load(record).Probabilities())];
}

double Asker::Rmse(const Dataset& data) {
  double sum = 0;
  for (const Record& record : data.records) sum += Square(Estimate(record) - record.back().number);
  return std::sqrt(sum / Count(data.records));
}

double Asker::Accuracy(const Dataset& data) {
  double right = 0;
  for (const Record& record : data.records) right += Label(record) == record.back().text ? 1 : 0;
  return right / Count(data.records);
}

std::optional<Fault> FaultOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.fault();
  }
  return std::nullopt;
}

void ForEachSimdTarget(const std::function<void()>& action) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  } restore;
  for (int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    const int64_t target = left & -left;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    action();
  }
}

}  // namespace granular::test
