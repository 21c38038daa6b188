// evolve, evolve_from and backtest.
#include "core/model/evolving.h"

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "core/model/evolving_predictor.h"
#include "pg/datum.h"
#include "pg/evolving_feed.h"
#include "pg/memory.h"
#include "pg/model_value.h"
#include "pg/result_row.h"

extern "C" {
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "windowapi.h"
}

namespace granular {
namespace {

Evolution& GroupEvolution(FunctionCallInfo fcinfo) {
  if (!PG_ARGISNULL(0)) return *reinterpret_cast<Evolution*>(PG_GETARG_POINTER(0));
  MemoryContext context = nullptr;
  GRANULAR_CHECK(AggCheckCallContext(fcinfo, &context) != 0);
  return Evolution::New(context);
}

// The arguments are (state, row [, options]).
Datum AddRow(FunctionCallInfo fcinfo) {
  Evolution& evolution = GroupEvolution(fcinfo);
  if (PG_ARGISNULL(1)) {
    evolution.SkipRow();
  } else {
    auto& site = CallSiteState<EvolvingSite>(fcinfo);
    auto& recipe = site.Load(fcinfo, PG_GETARG_DATUM(1), PG_NARGS() > 2 ? fcinfo->args[2] : kNull);
    recipe.feed.Teach(recipe.feed.Read(site.source()), evolution.For(recipe));
  }
  PG_RETURN_POINTER(&evolution);
}

Datum Finish(FunctionCallInfo fcinfo) {
  const std::optional<Model> model = GroupEvolution(fcinfo).Finish();
  return Return(fcinfo, model ? Present(ModelDatum(*model)) : kNull);
}

void RequireRows(ArrayType* array) {
  if (CallServer([&] { return type_is_rowtype(ARR_ELEMTYPE(array)); })) return;
  const char* type = CallServer([&] { return format_type_be(ARR_ELEMTYPE(array)); });
  throw Error(Fault::kWrongType,
              fmt::format("evolve_from needs an array of rows, not of {}", ToUtf8(type)),
              "For example: ARRAY(SELECT r FROM readings r ORDER BY at).");
}

void TeachAll(FunctionCallInfo fcinfo, ArrayType* rows, Evolver& evolver) {
  auto& source = CallSiteState<RowSource>(fcinfo);
  ArrayIterator iterator = CallServer([&] { return array_create_iterator(rows, 0, nullptr); });
  MemoryContext each_row = CallServer([] {
    return AllocSetContextCreate(CurrentMemoryContext, "evolve_from row", ALLOCSET_SMALL_SIZES);
  });
  // An error resets the current context itself.
  MemoryContext caller = MemoryContextSwitchTo(each_row);
  std::optional<Feed> feed;
  for (NullableDatum row{}; array_iterate(iterator, &row.value, &row.isnull);) {
    PollCancel();
    if (row.isnull) {
      evolver.SkipRows(1);
      continue;
    }
    if (source.LoadRecord(fcinfo, row.value) || !feed) feed.emplace(evolver, source);
    feed->Teach(feed->Read(source), evolver);
    MemoryContextReset(each_row);
  }
  MemoryContextSwitchTo(caller);
  MemoryContextDelete(each_row);
}

Datum EvolveFrom(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(0)) PG_RETURN_NULL();
  const LoadedModel loaded = LoadModel(PG_GETARG_DATUM(0));
  loaded.predictor->RequireTask(Task::kEvolving, "evolve_from");
  if (PG_ARGISNULL(1)) return PG_GETARG_DATUM(0);
  ArrayType* rows = CallServer([&] { return PG_GETARG_ARRAYTYPE_P(1); });
  RequireRows(rows);
  const Model& model = loaded.predictor->model();
  Evolver evolver = *model.evolver;
  TeachAll(fcinfo, rows, evolver);
  // An edited model can be carried past a limit, and could then be neither read nor dumped.
  evolver.Restore(evolver.State());
  return ModelDatum(ModelOf(std::move(evolver), model.training->ignored));
}

struct BacktestSite {
  EvolvingSite rows;
  ResultRow result;
};

// The arguments are (row, options).
Datum Backtest(FunctionCallInfo fcinfo) {
  WindowObject window = PG_WINDOW_OBJECT();
  // CREATE OPERATOR accepts a window function, and calls it as a plain one.
  if (!WindowObjectIsValid(window)) {
    throw Error(Fault::kBadArgument, "backtest is a window function",
                "Call it as granular.backtest(r) OVER (ORDER BY ...).");
  }
  NullableDatum row{};
  NullableDatum options{};
  auto& site = CallSiteState<BacktestSite>(fcinfo);
  auto** evolution = static_cast<Evolution**>(CallServer([&] {
    row.value = WinGetFuncArgCurrent(window, 0, &row.isnull);
    options.value = WinGetFuncArgCurrent(window, 1, &options.isnull);
    // Lets the server drop the rows that have gone by.
    WinSetMarkPosition(window, WinGetCurrentPosition(window));
    return WinGetPartitionLocalMemory(window, sizeof(void*));
  }));
  if (*evolution == nullptr) *evolution = &Evolution::New(GetMemoryChunkContext(evolution));
  if (row.isnull) PG_RETURN_NULL();

  auto& recipe = site.rows.Load(fcinfo, row.value, options);
  Evolver& evolver = (*evolution)->For(recipe);
  const Row cells = recipe.feed.Read(site.rows.source());
  std::array<NullableDatum, 3> answers = {kNull, kNull, kNull};
  if (EvolvingPredictor predictor(evolver); predictor.Load(cells)) {
    answers = {IdDatum(predictor.Assign()), NumberDatum(predictor.Anomaly()),
               LabelDatum(predictor.Classify())};
  }
  recipe.feed.Teach(cells, evolver);
  return site.result.Of(fcinfo,
                        {{INT8OID, answers[0]}, {FLOAT8OID, answers[1]}, {TEXTOID, answers[2]}});
}

}  // namespace

GRANULAR_ENTRY(evolve_step, AddRow)
GRANULAR_ENTRY(evolve_finish, Finish)
GRANULAR_ENTRY(evolve_from, EvolveFrom)
GRANULAR_ENTRY(backtest, Backtest)

}  // namespace granular
