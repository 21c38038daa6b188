// The support functions of the evaluate aggregate.
#include "core/base/bounded_cache.h"
#include "core/model/evaluation.h"
#include "core/present/summary.h"
#include "pg/aggregate.h"
#include "pg/question.h"

namespace granular {
namespace {

using Steps = Aggregate<Evaluation>;

// A model bound to the call site's rows, and how to read the right answer from them.
struct Exam {
  Binding binding;
  Examinee examinee;
  RowReader truth;
};

struct CallSite {
  RowSource source;
  BoundedCache<Exam> exams{CallSiteCacheBytes()};
  std::string key;
};

Exam& FindExam(CallSite& site, Datum model, NullableDatum label_column) {
  const std::string_view identity = ModelIdentity(model);
  site.key.assign(1, static_cast<char>(identity.size())).append(identity);
  if (!label_column.isnull) site.key.append(1, '\0').append(BytesOf(label_column.value));
  if (Exam* found = site.exams.Find(site.key)) return *found;

  Binding binding(model, site.source, {"evaluate", std::nullopt, 0, ModelParts::kRules},
                  site.exams.bytes());
  std::optional<std::string> name;
  if (!label_column.isnull) name = TextOf(label_column.value);
  Examinee examinee(binding.predictor()->model(), ModelDigest(model), name);
  RowReader truth;
  const Column column = examinee.truth.value_or(Column());
  const int field =
      examinee.truth ? FindField(site.source.fields(), column.name, "the right answers") : -1;
  truth.Add(site.source, field, column, true);
  const size_t bytes = binding.bytes();
  return site.exams.Insert(site.key, {std::move(binding), std::move(examinee), std::move(truth)},
                           bytes);
}

// The arguments are (state, model, row [, label_column]).
Datum AddRow(FunctionCallInfo fcinfo) {
  Steps::State* state = Steps::GroupState(fcinfo);
  if (PG_ARGISNULL(1) || PG_ARGISNULL(2)) {
    state->value.Skip();
    PG_RETURN_POINTER(state);
  }
  auto& site = CallSiteState<CallSite>(fcinfo);
  if (site.source.LoadRecord(fcinfo, PG_GETARG_DATUM(2))) site.exams.Clear();
  Exam& exam = FindExam(site, PG_GETARG_DATUM(1), PG_NARGS() > 3 ? fcinfo->args[3] : kNull);
  if (Predictor* predictor = exam.binding.Load(site.source)) {
    state->value.Add(exam.examinee, *predictor, exam.truth.Read(site.source).front());
  } else {
    state->value.Skip();
  }
  PG_RETURN_POINTER(state);
}

Datum Finish(FunctionCallInfo fcinfo) {
  return JsonbDatum(EvaluationJson(Steps::GroupState(fcinfo)->value));
}

}  // namespace

GRANULAR_ENTRY(evaluate_step, AddRow)
GRANULAR_ENTRY(evaluate_combine, Steps::Combine)
GRANULAR_ENTRY(evaluate_serialize, Steps::Serialize)
GRANULAR_ENTRY(evaluate_deserialize, Steps::Deserialize)
GRANULAR_ENTRY(evaluate_finish, Finish)

}  // namespace granular
