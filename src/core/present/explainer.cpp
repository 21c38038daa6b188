#include "core/present/explainer.h"

#include "core/base/error.h"
#include "core/base/spelling.h"
#include "core/evolve/columns.h"
#include "core/present/evolving_text.h"
#include "core/present/rule_text.h"
#include "core/present/type2_text.h"
#include "core/present/wording.h"

namespace granular {
namespace {

// All the rules below this together stay under 1e-9.
constexpr double kLeastShare = 1e-12;

// In outer half-widths.
double SquaredDistance(const Box& box, std::span<const double> readings) {
  double sum = 0;
  for (int j = 0; j < Count(readings); ++j) {
    const double gap = readings[j] - box.center[j];
    if (std::abs(gap) > 0) sum += Square(gap / box.outer[j]);
  }
  return sum;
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

Explainer& Explainer::Of(Predictor& predictor) {
  std::shared_ptr<Explainer>& kept = predictor.explainer();
  if (!kept) kept = std::make_shared<Explainer>(predictor);
  return *kept;
}

std::string_view Explainer::TextOf(int rule) {
  if (rule_texts_.empty()) {
    rule_texts_.resize(model_.rules.empty() ? model_.type2_rules() : Count(model_.rules));
  }
  std::string& text = rule_texts_[rule];
  if (text.empty()) text = (model_.rules.empty() ? Type2RuleText : RuleText)(model_, rule);
  return text;
}

void Explainer::AddReasons(std::span<const double> shares) {
  for (int r = 0; r < Count(shares); ++r) {
    if (shares[r] >= kLeastShare) reasons_.push_back({r + 1, TextOf(r), shares[r], std::nullopt});
  }
}

void Explainer::AddLineReasons() {
  if (!inference_) inference_.emplace(model_.rules, Count(model_.features));
  const Target& target = model_.target;
  AddReasons(inference_->Fire(predictor_.encoder().for_conditions()));
  inference_->Blend(predictor_.encoder().for_lines());
  if (!target.has_labels()) {
    // Not clamped, so that the outputs blend into the estimate.
    Target unbounded;
    unbounded.scaling = target.scaling;
    unbounded.log_shift = target.log_shift;
    for (Reason& reason : reasons_) {
      reason.output = unbounded.Decode(inference_->LineValue(reason.rule_id - 1, 0));
    }
    return;
  }
  const int label = ArgMax(predictor_.Probabilities());
  std::vector<double> outputs(target.outputs());
  std::vector<double> probabilities(target.labels.size());
  for (Reason& reason : reasons_) {
    for (int k = 0; k < Count(outputs); ++k) {
      outputs[k] = inference_->LineValue(reason.rule_id - 1, k);
    }
    target.Probabilities(outputs, probabilities);
    reason.output = probabilities[label];
  }
}

void Explainer::AddClusterReasons() {
  if (!memberships_) memberships_.emplace(model_.rules, Count(model_.features), model_.fuzzifier);
  memberships_->Of(predictor_.encoder().with_gaps());
  AddReasons(memberships_->rule_shares());
  for (Reason& reason : reasons_) {
    reason.output = static_cast<double>(model_.rules[reason.rule_id - 1].cluster);
  }
}

void Explainer::AddType2Reasons() {
  if (!type2_inference_) type2_inference_.emplace(model_.type2->base);
  type2_inference_->Fire(predictor_.encoder().for_conditions());
  AddReasons(type2_inference_->Shares());
  const Target& target = model_.target;
  const int label = target.has_labels() ? ArgMax(predictor_.Probabilities()) : -1;
  for (Reason& reason : reasons_) {
    const Type2Rule& rule = model_.type2->base.rules[reason.rule_id - 1];
    if (rule.label) {
      reason.output = rule.label == label ? 1 : 0;
    } else {
      reason.output = target.Decode(rule.Consequent(predictor_.encoder().for_lines()).Middle());
    }
  }
}

// An evolving model does not blend: its nearest granule answers. So the reasons are those rules
// with that answer whose boxes hold the row or, if none does, the nearest of them.
void Explainer::AddBoxReasons() {
  if (boxes_.empty()) {
    std::vector<BoxRuleText> texts = BoxRuleTexts(model_);
    rule_texts_.clear();
    for (BoxRuleText& text : texts) rule_texts_.push_back(std::move(text.sentence));
    boxes_ = model_.evolver->Rules();
  }
  const std::optional<int64_t> cluster = predictor_.Assign();
  const std::optional<std::string_view> label = predictor_.Classify();
  if (boxes_.empty() || (!cluster && !label)) return;
  const auto agreement = [&](int r) {
    const BoxRule& rule = boxes_[r];
    return std::pair(rule.label != 0 && model_.evolver->labels()[rule.label - 1] == label,
                     rule.cluster == cluster);
  };
  std::vector<int> rules = Indices(Count(boxes_));
  const auto best = agreement(std::ranges::max(rules, {}, agreement));
  std::erase_if(rules, [&](int r) { return agreement(r) != best; });

  std::vector<double> readings(model_.evolver->inputs().size());
  ReadingsOf(predictor_.row(), model_.evolver->inputs(), readings);
  std::vector<double> shares(boxes_.size());
  double total = 0;
  for (const int r : rules) total += shares[r] = boxes_[r].box.GradesOf(readings).upper;
  if (total == 0) {
    const auto distance = [&](int r) { return SquaredDistance(boxes_[r].box, readings); };
    total = shares[std::ranges::min(rules, {}, distance)] = 1;
  }
  for (double& share : shares) share /= total;
  AddReasons(shares);
  for (Reason& reason : reasons_) {
    const int64_t id = boxes_[reason.rule_id - 1].cluster;
    if (id != 0) reason.output = static_cast<double>(id);
  }
}

std::span<const Reason> Explainer::Reasons() {
  reasons_.clear();
  if (model_.evolver) {
    AddBoxReasons();
  } else if (model_.has_clusters()) {
    AddClusterReasons();
  } else if (model_.rules.empty()) {
    AddType2Reasons();
  } else {
    AddLineReasons();
  }
  std::ranges::sort(reasons_, {},
                    [](const Reason& reason) { return std::pair(-reason.share, reason.rule_id); });
  return reasons_;
}

int Explainer::FindOutcome(std::string_view label) const {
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

std::optional<std::string> Explainer::ValueOf(const Player& player) const {
  const Cell& cell = predictor_.row()[player.input];
  if (cell.has_text()) return std::string(cell.text);
  const bool is_element = player.element > 0 && !cell.elements.empty();
  const double number = is_element ? cell.elements[player.element - 1] : cell.number;
  if (!std::isfinite(number)) return std::nullopt;
  const Unit unit = model_.inputs[player.input].unit;
  return unit == Unit::kPlain ? PlainText(number) : ValueText(number, unit);
}

std::span<const Contribution> Explainer::Contributions(std::optional<std::string_view> label) {
  if (model_.evolver) {
    throw Error(Fault::kBadArgument,
                "contributions needs a model from a fit, and this is an evolving model",
                "Its nearest rule answers, so use granular.explain. The events of "
                "granular.stream_events name the column behind an anomaly.");
  }
  if (!attribution_) {
    player_names_.clear();
    for (const Player& player : PlayersOf(model_)) {
      player_names_.push_back(model_.inputs[player.input].NameOf(player.element));
    }
    attribution_.emplace(model_);
  }
  int outcome = 0;
  if (label) {
    outcome = FindOutcome(*label);
  } else if (model_.task != Task::kRegressor) {
    outcome = ArgMax(model_.has_clusters() ? predictor_.ClusterMemberships()
                                           : predictor_.Probabilities());
  }
  const Encoder& encoder = predictor_.encoder();
  const Effects& effects =
      attribution_->Of(model_.has_clusters() ? Point{encoder.with_gaps(), encoder.with_gaps()}
                                             : Point{encoder.for_conditions(), encoder.for_lines()},
                       outcome);
  contributions_.clear();
  const std::vector<double>& by_player = effects.by_player;
  for (const int p : OrderBy(Count(by_player), [&](int k) { return -std::abs(by_player[k]); })) {
    contributions_.push_back({player_names_[p], ValueOf(attribution_->players()[p]), by_player[p]});
  }
  contributions_.push_back({std::nullopt, std::nullopt, effects.baseline});
  return contributions_;
}

}  // namespace granular
