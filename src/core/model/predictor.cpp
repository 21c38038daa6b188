#include "core/model/predictor.h"

#include "core/base/error.h"

namespace granular {
namespace {

// A level that training never saw adds this, which alone takes a row past the alert level of 3.
constexpr double kNewLevelScore = 5;

std::string_view FunctionsFor(Task task) {
  switch (task) {
    case Task::kRegressor:
      return "granular.predict";
    case Task::kClassifier:
      return "granular.classify, granular.probability or granular.probabilities";
    case Task::kClusters:
      return "granular.assign or granular.memberships";
    case Task::kEvolving:
      return "granular.assign, granular.anomaly or, if it has the option \"label\", "
             "granular.classify";
  }
  return "";
}

std::string WithArticle(Task task) {
  return fmt::format("{} {}", task == Task::kEvolving ? "an" : "a",
                     NamesOf(task)[static_cast<int>(task)]);
}

}  // namespace

Predictor::Predictor(Model model)
    : model_(std::move(model)),
      encoder_(model_.inputs, model_.features),
      probabilities_(model_.target.labels.size()) {
  if (!model_.rules.empty()) inference_.emplace(model_.rules, Count(model_.features));
  if (model_.type2) type2_.emplace(*model_.type2, model_.target, model_.features, encoder_);
  if (model_.has_clusters()) {
    memberships_.emplace(model_.rules, Count(model_.features), model_.fuzzifier);
  }
  if (model_.evolver) evolving_.emplace(*model_.evolver);
  if (model_.novelty) novelty_.emplace(*model_.novelty);
}

void Predictor::RequireTask(Task task, std::string_view function) const {
  if (model_.task == task) return;
  if (evolving_ && task == Task::kClusters) return;
  // It gives a label, but no probabilities.
  if (evolving_ && function == "classify" && model_.evolver->settings().label) return;
  throw Error(Fault::kBadArgument,
              fmt::format("{} needs {} model, and this is {} model", function, WithArticle(task),
                          WithArticle(model_.task)),
              fmt::format("Use {}.", FunctionsFor(model_.task)));
}

std::span<const double> Predictor::Outputs() {
  inference_->Fire(encoder_.for_conditions());
  return inference_->Blend(encoder_.for_lines());
}

std::span<const double> Predictor::Probabilities() {
  if (inference_) {
    model_.target.Probabilities(Outputs(), probabilities_);
  } else {
    type2_->Probabilities(probabilities_);
  }
  return probabilities_;
}

std::optional<std::string_view> Predictor::Classify() {
  if (evolving_) return evolving_->Classify();
  return model_.target.labels[ArgMax(Probabilities())];
}

std::optional<int64_t> Predictor::Assign() {
  return evolving_ ? evolving_->Assign() : cluster_ids()[ArgMax(ClusterMemberships())];
}

Type2Predictor& Predictor::RequireType2(std::string_view function) {
  if (type2_) return *type2_;
  throw Error(Fault::kBadArgument,
              fmt::format("{} needs a type-2 model, and this is a type-1 model", function),
              R"(Fit it with the option "coverage", as in '{"coverage": 0.9}'.)");
}

Interval Predictor::EstimateInterval(std::optional<double> coverage) {
  const std::optional<double> score = RequireType2("predict_interval").AllowedScore(coverage);
  return score ? type2_->Around(Estimate(), *score) : type2_->Reduced();
}

std::vector<int> Predictor::PlausibleLabels(std::optional<double> coverage) {
  const std::optional<double> score = RequireType2("plausible_labels").AllowedScore(coverage);
  const std::vector<Range> grades = score ? std::vector<Range>() : Grades();
  double surest = 0;
  for (const Range grade : grades) surest = std::max(surest, grade.low);
  const std::span<const double> probabilities = Probabilities();
  std::vector<int> labels = OrderBy(Count(probabilities), [&](int k) { return -probabilities[k]; });
  labels.erase(
      std::remove_if(
          labels.begin() + 1, labels.end(),
          [&](int k) { return score ? 1 - probabilities[k] > *score : grades[k].high < surest; }),
      labels.end());
  return labels;
}

std::vector<Range> Predictor::Grades() {
  if (!type2_) return {};
  std::vector<Range> grades = type2_->Grades();
  const std::span<const double> probabilities = Probabilities();
  for (size_t k = 0; k < grades.size(); ++k) {
    grades[k] = Extent(std::array{grades[k].low, probabilities[k], grades[k].high});
  }
  return grades;
}

std::optional<double> Predictor::Anomaly() {
  if (evolving_) return evolving_->Anomaly();
  if (!novelty_) return std::nullopt;
  const double distance = novelty_->Distance(
      memberships_ ? encoder_.with_gaps() : encoder_.for_conditions(), encoder_.WithWildValues());
  return novelty_->Score(distance) + (encoder_.saw_new_level() ? kNewLevelScore : 0);
}

}  // namespace granular
