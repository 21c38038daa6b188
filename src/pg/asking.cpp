#include "pg/datum.h"
#include "pg/question.h"
#include "pg/result_set.h"

namespace granular {
namespace {

Datum Predict(FunctionCallInfo fcinfo, RowForm form) {
  Predictor* predictor = PrepareQuestion(fcinfo, form, {"predict", Task::kRegressor});
  if (predictor == nullptr) PG_RETURN_NULL();
  PG_RETURN_FLOAT8(predictor->Estimate());
}

Datum Classify(FunctionCallInfo fcinfo, RowForm form) {
  Predictor* predictor = PrepareQuestion(fcinfo, form, {"classify", Task::kClassifier});
  if (predictor == nullptr) PG_RETURN_NULL();
  return Return(fcinfo, LabelDatum(predictor->Classify()));
}

Datum Probability(FunctionCallInfo fcinfo, RowForm form) {
  Predictor* predictor = PrepareQuestion(fcinfo, form, {"probability", Task::kClassifier, 1});
  if (predictor == nullptr) PG_RETURN_NULL();
  const int label = predictor->model().target.FindLabel(TextOf(PG_GETARG_DATUM(kFirstOwnArgument)));
  PG_RETURN_FLOAT8(predictor->Probabilities()[label]);
}

Datum Probabilities(FunctionCallInfo fcinfo, RowForm form) {
  const ResultSet result(fcinfo);
  Predictor* predictor = PrepareQuestion(fcinfo, form, {"probabilities", Task::kClassifier});
  if (predictor == nullptr) PG_RETURN_VOID();
  const std::vector<Range> grades = predictor->Grades();
  const std::span<const double> probabilities = predictor->Probabilities();
  for (const int label : OrderBy(Count(probabilities), [&](int k) { return -probabilities[k]; })) {
    result.Add({Present(TextDatum(predictor->model().target.labels[label])),
                NumberDatum(probabilities[label]),
                grades.empty() ? kNull : NumberDatum(grades[label].low),
                grades.empty() ? kNull : NumberDatum(grades[label].high)});
  }
  PG_RETURN_VOID();
}

Datum Assign(FunctionCallInfo fcinfo, RowForm form) {
  Predictor* predictor = PrepareQuestion(fcinfo, form, {"assign", Task::kClusters});
  if (predictor == nullptr) PG_RETURN_NULL();
  return Return(fcinfo, IdDatum(predictor->Assign()));
}

Datum ClusterMemberships(FunctionCallInfo fcinfo, RowForm form) {
  const ResultSet result(fcinfo);
  Predictor* predictor = PrepareQuestion(fcinfo, form, {"memberships", Task::kClusters});
  if (predictor == nullptr) PG_RETURN_VOID();
  if (EvolvingPredictor* evolving = predictor->evolving()) {
    for (const auto& [cluster, grades] : evolving->Memberships()) {
      result.Add({IdDatum(cluster), NumberDatum(grades.upper), NumberDatum(grades.lower),
                  NumberDatum(grades.upper)});
    }
    PG_RETURN_VOID();
  }
  const std::span<const double> memberships = predictor->ClusterMemberships();
  for (const int cluster : OrderBy(Count(memberships), [&](int k) { return -memberships[k]; })) {
    result.Add({Present(Int64GetDatum(predictor->cluster_ids()[cluster])),
                NumberDatum(memberships[cluster]), kNull, kNull});
  }
  PG_RETURN_VOID();
}

Datum Anomaly(FunctionCallInfo fcinfo, RowForm form) {
  Predictor* predictor =
      PrepareQuestion(fcinfo, form, {"anomaly", std::nullopt, 0, ModelParts::kRulesAndNovelty});
  if (predictor == nullptr) PG_RETURN_NULL();
  return Return(fcinfo, NumberDatum(predictor->Anomaly()));
}

}  // namespace

GRANULAR_ASKING_ENTRIES(predict, Predict)
GRANULAR_ASKING_ENTRIES(classify, Classify)
GRANULAR_ASKING_ENTRIES(probability, Probability)
GRANULAR_ASKING_ENTRIES(probabilities, Probabilities)
GRANULAR_ASKING_ENTRIES(assign, Assign)
GRANULAR_ASKING_ENTRIES(memberships, ClusterMemberships)
GRANULAR_ASKING_ENTRIES(anomaly, Anomaly)

}  // namespace granular
