#include "core/model/evaluation.h"

#include "core/base/spelling.h"
#include "core/cluster/validity.h"
#include "core/fuzzy/memberships.h"

namespace granular {
namespace {

// An evolving model is scored by its clusters.
Task TaskOf(const Model& model) { return model.evolver ? Task::kClusters : model.task; }

Plan PositionsPlan(const Model& model) {
  Plan plan;
  plan.task = Task::kClusters;
  plan.options = ParseOptions(plan.task, fmt::format(R"({{"sample": {}}})", kMaxValidityRows));
  plan.columns.resize(model.evolver ? model.inputs.size() + model.evolver->Clusters().size()
                                    : model.features.size() + ClusterIds(model.rules).size());
  return plan;
}

}  // namespace

Examinee::Examinee(const Model& model, std::string_view identity,
                   std::optional<std::string> label_column)
    : kinship(TaskOf(model) == Task::kClusters ? Hash(identity) : 0), hash(Hash(identity)) {
  if (TaskOf(model) == Task::kClusters) {
    positions.emplace(PositionsPlan(model));
    if (label_column) truth = {std::move(*label_column), ColumnKind::kCategory};
  } else {
    truth = static_cast<const Column&>(model.target);
    positive = ArgMax(model.target.labels);
    if (label_column) truth->name = std::move(*label_column);
  }
}

void Evaluation::Admit(Task task, uint64_t kinship) {
  if (tally_.task && (tally_.task != task || tally_.kinship != kinship)) {
    throw Error(
        Fault::kBadArgument, "the model varies within a group",
        "Only regressors, or only classifiers, can be pooled. Use GROUP BY for the others.");
  }
  tally_.task = task;
  tally_.kinship = kinship;
}

void Evaluation::Add(const Examinee& examinee, Predictor& predictor, const Cell& truth) {
  Admit(TaskOf(predictor.model()), examinee.kinship);
  if (truth.text.size() > kMaxLabelBytes) {
    throw Error(Fault::kOverLimit,
                fmt::format("column {} has a label of over {} bytes",
                            Quoted(examinee.truth.value().name), kMaxLabelBytes),
                "Use shorter labels.");
  }
  if (examinee.positions) {
    if (predictor.evolving() != nullptr && !predictor.Assign()) return Skip();
    AddPosition(*examinee.positions, predictor, truth);
  } else if (truth.has_text()) {
    AddLabel(examinee, predictor, truth.text);
  } else if (std::isfinite(truth.number)) {
    AddNumber(predictor, truth.number);
  } else {
    return Skip();
  }
  ++tally_.rows;
}

void Evaluation::AddNumber(Predictor& predictor, double truth) {
  const std::optional<Type2>& type2 = predictor.model().type2;
  if (!type2) return tally_.errors.Add(truth, predictor.Estimate());
  const Interval interval = predictor.EstimateInterval(std::nullopt);
  tally_.errors.Add(truth, interval.estimate);
  // A model that promises no level is scored at the usual one.
  tally_.intervals.Add(truth, interval.ends,
                       type2->calibration ? type2->calibration->coverage : kUsualCoverage);
}

void Evaluation::AddLabel(const Examinee& examinee, Predictor& predictor, std::string_view label) {
  const std::vector<std::string>& labels = predictor.model().target.labels;
  const std::span<const double> probabilities = predictor.Probabilities();
  const int answer = ArgMax(probabilities);
  const auto index = std::ranges::find(labels, label) - labels.begin();
  if (index == Count(labels)) {
    confusion_.Add(label, labels[answer]);
    return tally_.log_loss.Add(LogLoss(0));
  }
  confusion_.AddByKey(examinee.hash + index * labels.size() + answer, label, labels[answer]);
  tally_.log_loss.Add(LogLoss(probabilities[index]));
  if (labels.size() != 2) return;
  const int positive = examinee.positive;
  ranking_.Add(index == positive, std::log(probabilities[positive] / probabilities[1 - positive]));
  ++tally_.ranked;
}

void Evaluation::AddPosition(const SharedPlan& plan, Predictor& predictor, const Cell& truth) {
  static std::vector<Cell> cells;
  EvolvingPredictor* evolving = predictor.evolving();
  const std::span<const double> memberships =
      evolving != nullptr ? evolving->CrispMemberships() : predictor.ClusterMemberships();
  const std::span<const double> position =
      evolving != nullptr ? evolving->Position() : predictor.Position();
  tally_.features = Count(position);
  cells.resize(position.size() + memberships.size());
  auto cell = cells.begin();
  for (const double z : position) cell++->number = z;
  for (const double membership : memberships) cell++->number = membership;
  positions_.Add(plan, cells);
  if (truth.has_text()) confusion_.Add(truth.text, std::to_string(ArgMax(memberships)));
}

void Evaluation::Merge(const Evaluation& other) {
  const Tally& theirs = other.tally_;
  if (theirs.task) Admit(*theirs.task, theirs.kinship);
  tally_.rows += theirs.rows;
  tally_.skipped += theirs.skipped;
  tally_.ranked += theirs.ranked;
  tally_.features = std::max(tally_.features, theirs.features);
  tally_.log_loss.Merge(theirs.log_loss);
  tally_.errors.Merge(theirs.errors);
  tally_.intervals.Merge(theirs.intervals);
  confusion_.Merge(other.confusion_);
  ranking_.Merge(other.ranking_);
  positions_.Merge(other.positions_);
}

std::string Evaluation::Save() {
  ByteWriter writer;
  writer.Put(tally_);
  confusion_.Save(writer);
  ranking_.Save(writer);
  writer.PutAll(positions_.Save());
  return writer.Take();
}

void Evaluation::Load(std::string_view bytes) {
  ByteReader reader(bytes);
  tally_ = reader.Get<Tally>();
  confusion_.Load(reader);
  ranking_.Load(reader);
  std::string positions;
  reader.GetAll(positions);
  positions_.Load(positions);
}

Figures Evaluation::LabelScores() const {
  const auto rows = static_cast<double>(tally_.rows);
  const auto totals = confusion_.TotalsByText();
  double right = 0;
  WeightedMean f1;
  for (const auto& [label, each] : totals) {
    right += static_cast<double>(each.as_both);
    f1.Add(
        2 * static_cast<double>(each.as_both) / static_cast<double>(each.as_label + each.as_answer),
        1);
  }
  Figures scores = {{"accuracy", right / rows},
                    {"log_loss", tally_.log_loss.value() / rows},
                    {"macro_f1", f1.value()}};
  if (tally_.ranked == tally_.rows && totals.size() <= 2) scores["auc"] = ranking_.value();
  return scores;
}

Figures Evaluation::ClusterScores() {
  std::vector<SampledRow> drawn = positions_.sample()->Draw(positions_.plan());
  std::ranges::sort(drawn, std::ranges::lexicographical_compare, &SampledRow::words);
  const int features = tally_.features;
  WeightedRows rows{{Count(drawn), features}, {}};
  Matrix memberships(Count(drawn), Count(drawn.front().words) - features);
  const auto as_number = [](uint64_t word) { return std::bit_cast<double>(word); };
  for (int i = 0; i < rows.count(); ++i) {
    std::ranges::transform(drawn[i].words.first(features), rows.z[i].begin(), as_number);
    std::ranges::transform(drawn[i].words.subspan(features), memberships[i].begin(), as_number);
    rows.weights.push_back(drawn[i].copies);
  }
  Figures scores = ValidityIndices(rows, memberships);
  scores["rows_sampled"] = std::min(std::round(rows.mass()), static_cast<double>(tally_.rows));
  if (!confusion_.counts().empty()) scores.merge(confusion_.PairAgreement());
  return scores;
}

Figures Evaluation::Scores() {
  Figures scores;
  if (tally_.rows > 0) {
    if (tally_.task == Task::kRegressor) scores = tally_.errors.Scores(tally_.rows);
    if (tally_.task == Task::kClassifier) scores = LabelScores();
    if (tally_.task == Task::kClusters) scores = ClusterScores();
    scores.merge(tally_.intervals.Scores(tally_.rows));
  }
  scores["rows"] = static_cast<double>(tally_.rows);
  scores["rows_skipped"] = static_cast<double>(tally_.skipped);
  return scores;
}

}  // namespace granular
