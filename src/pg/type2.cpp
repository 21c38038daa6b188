// The asking functions that need a type-2 model. Each has a form that takes a coverage.
#include "core/base/error.h"
#include "pg/datum.h"
#include "pg/question.h"

extern "C" {
#include "access/htup_details.h"
#include "funcapi.h"
#include "utils/array.h"
}

namespace granular {
namespace {

template <bool kTakesCoverage>
std::optional<double> CoverageArgument(FunctionCallInfo fcinfo) {
  if (!kTakesCoverage) return std::nullopt;
  return PG_GETARG_FLOAT8(kFirstOwnArgument);
}

template <bool kTakesCoverage>
Datum PredictInterval(FunctionCallInfo fcinfo, RowForm form) {
  Predictor* predictor =
      PrepareQuestion(fcinfo, form, {"predict_interval", Task::kRegressor, kTakesCoverage ? 1 : 0});
  if (predictor == nullptr) PG_RETURN_NULL();
  const auto [estimate, ends] =
      predictor->EstimateInterval(CoverageArgument<kTakesCoverage>(fcinfo));
  std::array values = {Float8GetDatum(estimate), Float8GetDatum(ends.low),
                       Float8GetDatum(ends.high)};
  std::array<bool, 3> nulls{};
  TupleDesc type = ResultRowType(fcinfo);
  const auto is_number = [&](int column) {
    return TupleDescAttr(type, column)->atttypid == FLOAT8OID;
  };
  GRANULAR_CHECK(type->natts == 3 && is_number(0) && is_number(1) && is_number(2));
  return CallServer(
      [&] { return HeapTupleGetDatum(heap_form_tuple(type, values.data(), nulls.data())); });
}

template <bool kTakesCoverage>
Datum PlausibleLabels(FunctionCallInfo fcinfo, RowForm form) {
  Predictor* predictor = PrepareQuestion(
      fcinfo, form, {"plausible_labels", Task::kClassifier, kTakesCoverage ? 1 : 0});
  if (predictor == nullptr) PG_RETURN_NULL();
  std::vector<Datum> labels;
  for (const int label : predictor->PlausibleLabels(CoverageArgument<kTakesCoverage>(fcinfo))) {
    labels.push_back(TextDatum(predictor->model().target.labels[label]));
  }
  return CallServer([&] {
    return PointerGetDatum(
        construct_array(labels.data(), Count(labels), TEXTOID, -1, false, TYPALIGN_INT));
  });
}

}  // namespace

GRANULAR_ASKING_ENTRIES(predict_interval, PredictInterval<false>)
GRANULAR_ASKING_ENTRIES(predict_interval_at, PredictInterval<true>)
GRANULAR_ASKING_ENTRIES(plausible_labels, PlausibleLabels<false>)
GRANULAR_ASKING_ENTRIES(plausible_labels_at, PlausibleLabels<true>)

}  // namespace granular
