#include "core/export/export.h"
#include "pg/datum.h"
#include "pg/model_value.h"

namespace granular {
namespace {

Datum ExportModel(FunctionCallInfo fcinfo) {
  std::optional<std::string_view> label;
  if (PG_NARGS() > 2) label = TextOf(PG_GETARG_DATUM(2));
  const LoadedModel loaded = LoadModel(PG_GETARG_DATUM(0));
  return TextDatum(Export(loaded.predictor->model(), TextOf(PG_GETARG_DATUM(1)), label));
}

}  // namespace

GRANULAR_ENTRY(export, ExportModel)

}  // namespace granular
