// The support functions of the fit_* aggregates.
#include "core/base/bounded_cache.h"
#include "core/base/error.h"
#include "core/learn/fit.h"
#include "core/table/sketch.h"
#include "pg/aggregate.h"
#include "pg/model_value.h"
#include "pg/row_source.h"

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
};

Recipe& FindRecipe(CallSite& site, Task task, NullableDatum target, NullableDatum options) {
  const bool has_target = task != Task::kClusters;
  if (has_target && target.isnull) {
    throw Error(Fault::kBadArgument, "the target must not be NULL",
                "Pass the name of the column to predict.");
  }
  // Text holds no zero byte, so the two parts cannot run together.
  std::string_view key = has_target ? BytesOf(target.value) : "";
  if (!options.isnull) key = site.key.assign(key).append(1, '\0').append(BytesOf(options.value));
  if (Recipe* found = site.recipes.Find(key)) return *found;

  const RowSource& source = site.source;
  Options parsed = ParseOptions(task, options.isnull ? "{}" : JsonOf(options.value));
  std::optional<std::string> target_name;
  if (has_target) target_name = TextOf(target.value);
  Recipe recipe{SharedPlan(MakePlan(task, target_name, std::move(parsed), source.fields())), {}};
  const Plan& plan = recipe.plan.plan;
  for (int i = 0; i < Count(plan.columns); ++i) {
    const int field = FindField(source.fields(), plan.columns[i].name, "the fit");
    recipe.reader.Add(source, field, plan.columns[i], i == plan.label_column());
  }
  const size_t bytes = 4 * recipe.plan.stored.size() + recipe.reader.bytes();
  return site.recipes.Insert(key, std::move(recipe), bytes);
}

// The arguments are (state, row [, target] [, options]).
template <Task kTask>
Datum AddRow(FunctionCallInfo fcinfo) {
  Steps::State* state = Steps::GroupState(fcinfo);
  if (PG_ARGISNULL(1)) {
    state->value.AddNulls(1);
    PG_RETURN_POINTER(state);
  }
  auto& site = CallSiteState<CallSite>(fcinfo);
  if (site.source.LoadRecord(fcinfo, PG_GETARG_DATUM(1))) site.recipes.Clear();
  constexpr int kOptions = kTask == Task::kClusters ? 2 : 3;
  Recipe& recipe = FindRecipe(site, kTask, kTask == Task::kClusters ? kNull : fcinfo->args[2],
                              PG_NARGS() > kOptions ? fcinfo->args[kOptions] : kNull);
  state->value.Add(recipe.plan, recipe.reader.Read(site.source));
  PG_RETURN_POINTER(state);
}

// Leaves the state as good as it found it, so a window can go on adding rows.
Datum Finish(FunctionCallInfo fcinfo) {
  Sketch& sketch = Steps::GroupState(fcinfo)->value;
  if (sketch.sample() == nullptr) PG_RETURN_NULL();
  const std::optional<Model> model = Fit(sketch.plan(), *sketch.sample());
  return Return(fcinfo, model ? Present(ModelDatum(*model)) : kNull);
}

}  // namespace

GRANULAR_ENTRY(fit_regressor_step, AddRow<Task::kRegressor>)
GRANULAR_ENTRY(fit_classifier_step, AddRow<Task::kClassifier>)
GRANULAR_ENTRY(fit_clusters_step, AddRow<Task::kClusters>)
GRANULAR_ENTRY(fit_combine, Steps::Combine)
GRANULAR_ENTRY(fit_serialize, Steps::Serialize)
GRANULAR_ENTRY(fit_deserialize, Steps::Deserialize)
GRANULAR_ENTRY(fit_finish, Finish)

}  // namespace granular
