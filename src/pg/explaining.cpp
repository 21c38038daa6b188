#include "core/present/explainer.h"
#include "pg/datum.h"
#include "pg/question.h"
#include "pg/result_set.h"

namespace granular {
namespace {

Datum Explain(FunctionCallInfo fcinfo, RowForm form) {
  const ResultSet result(fcinfo);
  Predictor* predictor = PrepareQuestion(fcinfo, form, {"explain", std::nullopt});
  if (predictor == nullptr) PG_RETURN_VOID();
  for (const Reason& reason : Explainer::Of(*predictor).Reasons()) {
    result.Add({Present(Int32GetDatum(reason.rule_id)), Present(TextDatum(reason.rule)),
                NumberDatum(reason.share), NumberDatum(reason.output)});
  }
  PG_RETURN_VOID();
}

template <int kLabels>
Datum Contributions(FunctionCallInfo fcinfo, RowForm form) {
  const ResultSet result(fcinfo);
  Predictor* predictor = PrepareQuestion(fcinfo, form, {"contributions", std::nullopt, kLabels});
  if (predictor == nullptr) PG_RETURN_VOID();
  std::optional<std::string_view> label;
  if (kLabels > 0) label = TextOf(PG_GETARG_DATUM(kFirstOwnArgument));
  for (const auto& [input, value, effect] : Explainer::Of(*predictor).Contributions(label)) {
    result.Add({LabelDatum(input), LabelDatum(value), NumberDatum(effect)});
  }
  PG_RETURN_VOID();
}

}  // namespace

GRANULAR_ASKING_ENTRIES(explain, Explain)
GRANULAR_ASKING_ENTRIES(contributions, Contributions<0>)
GRANULAR_ASKING_ENTRIES(contributions_to, Contributions<1>)

}  // namespace granular
