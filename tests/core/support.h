#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/model/predictor.h"
#include "core/table/sketch.h"

// Tables in memory, fitted and asked as the SQL layer would do it.
namespace granular::test {

// A cell that owns its contents. The default is missing.
struct Value {
  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Value(double from) : number(from) {}
  Value(const char* from) : text(from) {}
  Value(std::string from) : text(std::move(from)) {}
  Value(std::vector<double> from) : elements(std::move(from)) {}
  // NOLINTEND(google-explicit-constructor)

  Cell cell() const { return {number, text ? *text : std::string_view(), elements}; }

  double number = kNaN;
  std::optional<std::string> text;
  std::vector<double> elements;
};

using Record = std::vector<Value>;

struct Dataset {
  std::vector<Field> fields;
  std::vector<Record> records;
};

// Numbers, unless a name ends in ":text" or ":array".
std::vector<Field> Fields(const std::vector<std::string>& names);

// x1, x2, ... and then `last`.
std::vector<std::string> NumberedNames(int count, const std::string& last);

// The same records on every call.
Dataset Generate(const std::vector<std::string>& names, int rows,
                 const std::function<Record(Random&)>& draw, uint64_t seed = 0);

// The column named y is the target: a label if it is text, else a number.
SharedPlan PlanFor(const Dataset& data, std::string_view options = "{}");

void AddRecord(Sketch& sketch, const SharedPlan& plan, const Dataset& data, const Record& record);
Model FitModel(const Dataset& data, std::string_view options = "{}");

// Asks a model about records that have these fields.
class Asker {
 public:
  Asker(Model model, const std::vector<Field>& fields);

  const Model& model() const { return predictor_.model(); }
  Predictor& Load(const Record& record);

  double Estimate(const Record& record) { return Load(record).Estimate(); }
  double Anomaly(const Record& record) { return Load(record).Anomaly().value_or(kNaN); }
  double Probability(const Record& record, std::string_view label);
  const std::string& Label(const Record& record);

  // Against each record's last value.
  double Rmse(const Dataset& data);
  double Accuracy(const Dataset& data);

 private:
  Predictor predictor_;
  std::vector<int> places_;
};

// The kind of error that the action throws, if any.
std::optional<Fault> FaultOf(const std::function<void()>& action);

// Runs the action once on each SIMD target that this processor has, the best first.
void ForEachSimdTarget(const std::function<void()>& action);

}  // namespace granular::test
