#include "pg/question.h"

#include "core/base/bounded_cache.h"
#include "core/model/match.h"
#include "pg/memory.h"

extern "C" {
#include "miscadmin.h"
}

namespace granular {
namespace {

struct CallSite {
  RowSource source;
  BoundedCache<Binding> bindings{CallSiteCacheBytes()};
  ResultRow result;
};

// Out of line, to keep the path of every row short.
[[gnu::noinline]] Binding& Bind(CallSite& site, std::string_view identity, Datum model,
                                const Question& question) {
  Binding binding(model, site.source, question, site.bindings.bytes());
  const size_t bytes = binding.bytes();
  return site.bindings.Insert(identity, std::move(binding), bytes);
}

}  // namespace

size_t CallSiteCacheBytes() {
  return std::max(size_t{256} << 20, static_cast<size_t>(work_mem) << 10);
}

Binding::Binding(Datum model, const RowSource& source, const Question& question, size_t bytes_held)
    : model_(bytes_held < kBackendCacheBytes / 2 ? LoadModel(model)
                                                 : LoadModelParts(model, question.parts)),
      has_inputs_(std::ranges::any_of(predictor()->model().inputs, &Input::used)) {
  if (question.task) predictor()->RequireTask(*question.task, question.function);
  const std::vector<Input>& inputs = predictor()->model().inputs;
  const std::vector<int> fields = MatchInputs(inputs, source.fields());
  for (size_t i = 0; i < inputs.size(); ++i) reader_.Add(source, fields[i], inputs[i]);
}

Predictor* Binding::Load(const RowSource& source) {
  const bool has_a_value = predictor()->Load(reader_.Read(source));
  // An outer join's NULL row arrives as NULL columns, and must give NULL from any model.
  const bool answers = has_inputs_ ? has_a_value : !source.AllNull();
  return answers ? predictor() : nullptr;
}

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
  const std::string_view identity = ModelIdentity(PG_GETARG_DATUM(0));
  Binding* found = site.bindings.Find(identity);
  return (found != nullptr ? *found : Bind(site, identity, PG_GETARG_DATUM(0), question))
      .Load(site.source);
}

ResultRow& ResultRowOf(FunctionCallInfo fcinfo) { return CallSiteState<CallSite>(fcinfo).result; }

}  // namespace granular
