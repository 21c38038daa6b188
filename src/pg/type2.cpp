// The asking functions that need a type-2 model. Each has a form that takes a coverage.
#include "pg/datum.h"
#include "pg/question.h"

extern "C" {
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
  return ResultRowOf(fcinfo).Of(fcinfo, {{FLOAT8OID, NumberDatum(estimate)},
                                         {FLOAT8OID, NumberDatum(ends.low)},
                                         {FLOAT8OID, NumberDatum(ends.high)}});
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
