#pragma once

#include "core/model/predictor.h"
#include "pg/guard.h"
#include "pg/model_value.h"
#include "pg/result_row.h"
#include "pg/row_source.h"

namespace granular {

// Every asking function has two SQL forms: f(model, row, ...), and the one that the planner
// rewrites it to, _f(model, names, ..., columns...). Their other arguments have the same places.
enum class RowForm { kRecord, kColumns };

inline constexpr int kFirstOwnArgument = 2;

struct Question {
  const char* function;
  std::optional<Task> task;  // none if any model will do
  int own_arguments = 0;
  ModelParts parts = task ? ModelParts::kRules : ModelParts::kAll;
};

// What one call in a query may keep of decoded models.
size_t CallSiteCacheBytes();

// A model, and how to read its inputs from rows of the source's present type.
class Binding {
 public:
  // `bytes_held` is what the call has kept of other models.
  Binding(Datum model, const RowSource& source, const Question& question, size_t bytes_held);

  Predictor* predictor() const { return model_.predictor.get(); }
  size_t bytes() const { return model_.bytes + reader_.bytes(); }

  // The predictor with the source's row loaded, or null where the answer is NULL.
  Predictor* Load(const RowSource& source);

 private:
  LoadedModel model_;
  RowReader reader_;
  bool has_inputs_;
};

// The call's model with its row loaded, or null where the answer is NULL.
Predictor* PrepareQuestion(FunctionCallInfo fcinfo, RowForm form, const Question& question);

// For an asking function that returns a composite.
ResultRow& ResultRowOf(FunctionCallInfo fcinfo);

}  // namespace granular

// Defines the entry points of both forms from a function of (FunctionCallInfo, RowForm).
#define GRANULAR_ASKING_ENTRIES(name, body)                                                \
  GRANULAR_ENTRY(name, [](FunctionCallInfo call) { return body(call, RowForm::kRecord); }) \
  GRANULAR_ENTRY(name##_columns,                                                           \
                 [](FunctionCallInfo call) { return body(call, RowForm::kColumns); })
