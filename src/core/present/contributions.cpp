#include "core/present/contributions.h"

#include "core/base/error.h"
#include "core/base/spelling.h"
#include "core/present/wording.h"

namespace granular {
namespace {

const Model& UnlessEvolving(const Model& model) {
  if (!model.evolver) return model;
  throw Error(Fault::kBadArgument,
              "contributions needs a model from a fit, and this is an evolving model",
              "Its nearest rule answers, so use granular.explain. The events of "
              "granular.stream_events name the column behind an anomaly.");
}

// A real, as opposed to a double precision, prints as its column does.
std::string PlainText(double number) {
  const bool is_single = std::abs(number) < 1e7 && static_cast<float>(number) == number;
  std::string text = fmt::format("{}", number);
  constexpr size_t kLongestTyped = 12;
  return is_single && text.size() > kLongestTyped ? fmt::format("{}", static_cast<float>(number))
                                                  : text;
}

}  // namespace

ContributionFinder::ContributionFinder(Predictor& predictor)
    : predictor_(predictor), model_(UnlessEvolving(predictor.model())), attribution_(model_) {
  for (const Player& player : attribution_.players()) {
    player_names_.push_back(model_.inputs[player.input].NameOf(player.element));
  }
}

int ContributionFinder::FindOutcome(std::string_view label) const {
  if (model_.target.has_labels()) return model_.target.FindLabel(label);
  if (!model_.has_clusters()) {
    throw Error(Fault::kBadArgument, "contributions takes no label for a regressor model",
                "Leave out the label.");
  }
  const std::span<const int64_t> ids = predictor_.cluster_ids();
  for (int k = 0; k < Count(ids); ++k) {
    if (std::to_string(ids[k]) == label) return k;
  }
  throw Error(Fault::kBadArgument, fmt::format("the model has no cluster {}", Quoted(label)),
              "Pass a cluster_id from granular.clusters, cast to text.");
}

std::optional<std::string> ContributionFinder::ValueOf(const Player& player) const {
  const Cell& cell = predictor_.row()[player.input];
  if (cell.has_text()) return std::string(cell.text);
  const bool is_element = player.element > 0 && !cell.elements.empty();
  const double number = is_element ? cell.elements[player.element - 1] : cell.number;
  if (!std::isfinite(number)) return std::nullopt;
  const Unit unit = model_.inputs[player.input].unit;
  return unit == Unit::kPlain ? PlainText(number) : ValueText(number, unit);
}

std::span<const Contribution> ContributionFinder::Find(std::optional<std::string_view> label) {
  int outcome = 0;
  if (label) {
    outcome = FindOutcome(*label);
  } else if (model_.task != Task::kRegressor) {
    outcome = ArgMax(model_.has_clusters() ? predictor_.ClusterMemberships()
                                           : predictor_.Probabilities());
  }
  const Encoder& encoder = predictor_.encoder();
  const Effects& effects =
      attribution_.Of(model_.has_clusters() ? Point{encoder.with_gaps(), encoder.with_gaps()}
                                            : Point{encoder.for_conditions(), encoder.for_lines()},
                      outcome);
  contributions_.clear();
  const std::vector<double>& by_player = effects.by_player;
  for (const int p : OrderBy(Count(by_player), [&](int k) { return -std::abs(by_player[k]); })) {
    contributions_.push_back({player_names_[p], ValueOf(attribution_.players()[p]), by_player[p]});
  }
  contributions_.push_back({std::nullopt, std::nullopt, effects.baseline});
  return contributions_;
}

}  // namespace granular
