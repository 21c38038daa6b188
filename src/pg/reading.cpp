#include "core/base/bounded_cache.h"
#include "core/present/cluster_text.h"
#include "core/present/evolving_text.h"
#include "core/present/rule_list.h"
#include "core/present/summary.h"
#include "pg/datum.h"
#include "pg/model_value.h"
#include "pg/result_set.h"

namespace granular {
namespace {

constexpr size_t kSummaryCacheBytes = size_t{256} << 10;

Datum Rules(FunctionCallInfo fcinfo) {
  const ResultSet result(fcinfo);
  const LoadedModel loaded = LoadModel(PG_GETARG_DATUM(0));
  const Model& model = loaded.predictor->model();
  for (int id = 0; const ListedRule& rule : ListRules(model, RuleParts::kWordsAndJson)) {
    result.Add({Present(Int32GetDatum(++id)), Present(TextDatum(rule.sentence)),
                NumberDatum(rule.support), Present(JsonbDatum(rule.conditions_json)),
                Present(JsonbDatum(rule.consequent_json)), IdDatum(rule.cluster)});
  }
  PG_RETURN_VOID();
}

Datum Clusters(FunctionCallInfo fcinfo) {
  const ResultSet result(fcinfo);
  const LoadedModel loaded = LoadModel(PG_GETARG_DATUM(0));
  loaded.predictor->RequireTask(Task::kClusters, "clusters");
  const Model& model = loaded.predictor->model();
  for (const ClusterText& cluster :
       model.evolver ? EvolvingClusterTexts(model) : ClusterTexts(model)) {
    result.Add({Present(Int64GetDatum(cluster.id)), NumberDatum(cluster.share),
                Present(TextDatum(cluster.description)), Present(JsonbDatum(cluster.center_json))});
  }
  PG_RETURN_VOID();
}

Datum Summary(FunctionCallInfo fcinfo) {
  // Importance takes a while, and a query often asks for one key after another.
  static BoundedCache<std::string> summaries(kSummaryCacheBytes);
  const std::string_view digest = ModelDigest(PG_GETARG_DATUM(0));
  if (const std::string* known = summaries.Find(digest)) return JsonbDatum(*known);
  const std::string json = SummaryJson(LoadModel(PG_GETARG_DATUM(0)).predictor->model());
  if (json.size() < kSummaryCacheBytes) summaries.Insert(digest, json, json.size());
  return JsonbDatum(json);
}

}  // namespace

GRANULAR_ENTRY(rules, Rules)
GRANULAR_ENTRY(clusters, Clusters)
GRANULAR_ENTRY(summary, Summary)

}  // namespace granular
