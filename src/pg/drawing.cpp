#include <unordered_map>

#include "core/draw/curves.h"
#include "core/draw/plot.h"
#include "core/draw/report.h"
#include "pg/datum.h"
#include "pg/model_value.h"
#include "pg/result_set.h"

namespace granular {
namespace {

Datum Curves(FunctionCallInfo fcinfo) {
  const ResultSet result(fcinfo);
  const LoadedModel loaded = LoadModel(PG_GETARG_DATUM(0));
  // The names stay where they are throughout, and a copy for each of millions of rows would add up.
  std::unordered_map<const char*, Datum> names;
  const auto name = [&](std::string_view text) {
    const auto [place, is_new] = names.try_emplace(text.data());
    if (is_new) place->second = TextDatum(text);
    return Present(place->second);
  };
  draw::TraceCurves(loaded.predictor->model(), PG_GETARG_INT32(1), [&](const draw::CurvePoint& at) {
    result.Add({Present(Int32GetDatum(at.rule_id)), name(at.input), NumberDatum(at.alpha),
                NumberDatum(at.x), NumberDatum(at.grade.low), NumberDatum(at.grade.high),
                at.level ? name(*at.level) : kNull});
  });
  PG_RETURN_VOID();
}

Datum Plot(FunctionCallInfo fcinfo) {
  const LoadedModel loaded = LoadModel(PG_GETARG_DATUM(0));
  Predictor& predictor = *loaded.predictor;
  if (PG_NARGS() == 1) return TextDatum(draw::Plot(predictor));
  const std::string_view input = TextOf(PG_GETARG_DATUM(1));
  if (PG_NARGS() == 2) return TextDatum(draw::Plot(predictor, input));
  return TextDatum(draw::Plot(predictor, input, TextOf(PG_GETARG_DATUM(2))));
}

Datum Report(FunctionCallInfo fcinfo) {
  return TextDatum(draw::Report(*LoadModel(PG_GETARG_DATUM(0)).predictor));
}

}  // namespace

GRANULAR_ENTRY(curves, Curves)
GRANULAR_ENTRY(plot, Plot)
GRANULAR_ENTRY(report, Report)

}  // namespace granular
