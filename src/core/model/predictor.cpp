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
  }
  return "";
}

}  // namespace

Predictor::Predictor(Model model)
    : model_(std::move(model)),
      encoder_(model_.inputs, model_.features),
      inference_(model_.rules, Count(model_.features)),
      probabilities_(model_.target.labels.size()) {
  if (model_.has_clusters()) {
    memberships_.emplace(model_.rules, Count(model_.features), model_.fuzzifier);
  }
  if (model_.novelty) novelty_.emplace(*model_.novelty);
}

void Predictor::RequireTask(Task task, std::string_view function) const {
  if (model_.task == task) return;
  throw Error(Fault::kBadArgument,
              fmt::format("{} needs a {} model, and this is a {} model", function,
                          NamesOf(task)[static_cast<int>(task)],
                          NamesOf(task)[static_cast<int>(model_.task)]),
              fmt::format("Use {}.", FunctionsFor(model_.task)));
}

std::span<const double> Predictor::Outputs() {
  inference_.Fire(encoder_.for_conditions());
  return inference_.Blend(encoder_.for_lines());
}

std::span<const double> Predictor::Probabilities() {
  model_.target.Probabilities(Outputs(), probabilities_);
  return probabilities_;
}

std::optional<double> Predictor::Anomaly() {
  if (!novelty_) return std::nullopt;
  const double distance = novelty_->Distance(
      memberships_ ? encoder_.with_gaps() : encoder_.for_conditions(), encoder_.unclamped());
  return novelty_->Score(distance) + (encoder_.saw_new_level() ? kNewLevelScore : 0);
}

}  // namespace granular
