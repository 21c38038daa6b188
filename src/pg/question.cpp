#include "pg/question.h"

#include "core/base/bounded_cache.h"
#include "core/model/match.h"
#include "pg/memory.h"
#include "pg/model_value.h"
#include "pg/row_source.h"

namespace granular {
namespace {

constexpr size_t kCallSiteCacheBytes = size_t{128} << 20;

// A model, and how to read its inputs from the call site's rows.
struct Binding {
  std::shared_ptr<Predictor> predictor;
  RowReader reader;
  bool has_inputs = false;
};

struct CallSite {
  RowSource source;
  BoundedCache<Binding> bindings{kCallSiteCacheBytes};
};

Binding& Bind(CallSite& site, Datum model, const Question& question) {
  const std::string_view identity = ModelIdentity(model);
  if (Binding* found = site.bindings.Find(identity)) return *found;
  const LoadedModel loaded = LoadModel(model);
  if (question.task) loaded.predictor->RequireTask(*question.task, question.function);
  const std::vector<Input>& inputs = loaded.predictor->model().inputs;
  const std::vector<int> fields = MatchInputs(inputs, site.source.fields());
  Binding binding{loaded.predictor, {}, std::ranges::any_of(inputs, &Input::used)};
  for (size_t i = 0; i < inputs.size(); ++i) binding.reader.Add(site.source, fields[i], inputs[i]);
  const size_t bytes = loaded.bytes + binding.reader.bytes();
  return site.bindings.Insert(identity, std::move(binding), bytes);
}

}  // namespace

Predictor* PrepareQuestion(FunctionCallInfo fcinfo, RowForm form, const Question& question) {
  const int first_column = kFirstOwnArgument + question.own_arguments;
  for (int argument = 0; argument < first_column; ++argument) {
    if (PG_ARGISNULL(argument)) return nullptr;
  }
  auto& site = CallSiteState<CallSite>(fcinfo);
  const bool type_changed = form == RowForm::kRecord
                                ? site.source.LoadRecord(fcinfo, PG_GETARG_DATUM(1))
                                : site.source.LoadColumns(fcinfo, 1, first_column);
  if (type_changed) site.bindings.Clear();
  Binding& binding = Bind(site, PG_GETARG_DATUM(0), question);
  const bool has_a_value = binding.predictor->Load(binding.reader.Read(site.source));
  // An outer join's NULL row arrives as NULL columns, and must give NULL from any model.
  const bool answers = binding.has_inputs ? has_a_value : !site.source.AllNull();
  return answers ? binding.predictor.get() : nullptr;
}

}  // namespace granular
