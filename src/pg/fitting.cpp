// The support functions of the fit_* aggregates and of sketch_rows, and the fit of a sketch.
#include "core/base/bounded_cache.h"
#include "core/base/error.h"
#include "core/learn/fit.h"
#include "core/table/sketch.h"
#include "core/table/sketch_plan.h"
#include "pg/aggregate.h"
#include "pg/model_value.h"
#include "pg/row_source.h"

extern "C" {
#include "nodes/primnodes.h"
}

namespace granular {
namespace {

constexpr size_t kRecipeCacheBytes = size_t{8} << 20;

using Steps = Aggregate<Sketch>;

// What one row type, target and set of options call for.
struct Recipe {
  SharedPlan plan;
  RowReader reader;
};

struct CallSite {
  RowSource source;
  BoundedCache<Recipe> recipes{kRecipeCacheBytes};
  std::string key;
  Recipe* constant = nullptr;  // once found, if the target and the options are constants
};

bool AreConstantAfterTheRow(FunctionCallInfo fcinfo) {
  const Aggref* call = AggGetAggref(fcinfo);
  if (call == nullptr) return false;
  for (int i = 1; i < PG_NARGS() - 1; ++i) {
    if (!IsA(static_cast<const TargetEntry*>(list_nth(call->args, i))->expr, Const)) return false;
  }
  return true;
}

// With no task, the options give it and the target.
Request ReadRequest(std::optional<Task> task, NullableDatum target, NullableDatum options) {
  const std::string_view json = options.isnull ? "{}" : JsonOf(options.value);
  if (!task) return ParseSketchOptions(json);
  Request request{*task, std::nullopt, ParseOptions(*task, json)};
  if (!target.isnull) request.target = TextOf(target.value);
  return request;
}

Recipe& FindRecipe(CallSite& site, std::optional<Task> task, NullableDatum target,
                   NullableDatum options) {
  // Text holds no zero byte, so the two parts cannot run together.
  std::string_view key = target.isnull ? "" : BytesOf(target.value);
  if (!options.isnull) key = site.key.assign(key).append(1, '\0').append(BytesOf(options.value));
  if (Recipe* found = site.recipes.Find(key)) return *found;

  const RowSource& source = site.source;
  const Request request = ReadRequest(task, target, options);
  Recipe recipe{
      SharedPlan(MakePlan(request.task, request.target, request.options, source.fields())), {}};
  const Plan& plan = recipe.plan.plan;
  for (int i = 0; i < Count(plan.columns); ++i) {
    const int field = FindField(source.fields(), plan.columns[i].name, "the fit");
    recipe.reader.Add(source, field, plan.columns[i], i == plan.label_column());
  }
  const size_t bytes = 4 * recipe.plan.stored.size() + recipe.reader.bytes();
  return site.recipes.Insert(key, std::move(recipe), bytes);
}

// The arguments are (state, row [, target] [, options]).
Datum AddRow(FunctionCallInfo fcinfo, std::optional<Task> task) {
  Steps::State* state = Steps::GroupState(fcinfo);
  if (PG_ARGISNULL(1)) {
    state->value.AddNulls(1);
    PG_RETURN_POINTER(state);
  }
  auto& site = CallSiteState<CallSite>(fcinfo);
  const bool is_new_type = site.source.LoadRecord(fcinfo, PG_GETARG_DATUM(1));
  if (is_new_type) {
    site.constant = nullptr;
    site.recipes.Clear();
  }
  if (Recipe* recipe = site.constant) {
    state->value.Add(recipe->plan, recipe->reader.Read(site.source));
    PG_RETURN_POINTER(state);
  }
  const bool has_target = task && task != Task::kClusters;
  if (has_target && PG_ARGISNULL(2)) {
    throw Error(Fault::kBadArgument, "the target must not be NULL",
                "Pass the name of the column to predict.");
  }
  const int options = has_target ? 3 : 2;
  Recipe& recipe = FindRecipe(site, task, has_target ? fcinfo->args[2] : kNull,
                              PG_NARGS() > options ? fcinfo->args[options] : kNull);
  if (is_new_type && AreConstantAfterTheRow(fcinfo)) site.constant = &recipe;
  state->value.Add(recipe.plan, recipe.reader.Read(site.source));
  PG_RETURN_POINTER(state);
}

template <Task kTask>
Datum AddRowToFit(FunctionCallInfo fcinfo) {
  return AddRow(fcinfo, kTask);
}

Datum AddRowToSketch(FunctionCallInfo fcinfo) { return AddRow(fcinfo, std::nullopt); }

std::optional<Model> FitSketch(Sketch& sketch) {
  return sketch.sample() != nullptr ? Fit(sketch.plan(), *sketch.sample()) : std::nullopt;
}

// Leaves the state as good as it found it, so a window can go on adding rows.
Datum Finish(FunctionCallInfo fcinfo) {
  const std::optional<Model> model = FitSketch(Steps::GroupState(fcinfo)->value);
  return Return(fcinfo, model ? Present(ModelDatum(*model)) : kNull);
}

Datum FitStored(FunctionCallInfo fcinfo) {
  Sketch sketch(std::pmr::new_delete_resource());
  sketch.Load(BytesOf(PG_GETARG_DATUM(0)));
  const std::optional<Model> model = FitSketch(sketch);
  return Return(fcinfo, model ? Present(ImportedModelDatum(*model)) : kNull);
}

}  // namespace

GRANULAR_ENTRY(fit_regressor_step, AddRowToFit<Task::kRegressor>)
GRANULAR_ENTRY(fit_classifier_step, AddRowToFit<Task::kClassifier>)
GRANULAR_ENTRY(fit_clusters_step, AddRowToFit<Task::kClusters>)
GRANULAR_ENTRY(fit_combine, Steps::Combine)
GRANULAR_ENTRY(fit_serialize, Steps::Serialize)
GRANULAR_ENTRY(fit_deserialize, Steps::Deserialize)
GRANULAR_ENTRY(fit_finish, Finish)
GRANULAR_ENTRY(sketch_rows_step, AddRowToSketch)
GRANULAR_ENTRY(fit, FitStored)

}  // namespace granular
