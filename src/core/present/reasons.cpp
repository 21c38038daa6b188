#include "core/present/reasons.h"

#include "core/evolve/columns.h"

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

}  // namespace

ReasonFinder::ReasonFinder(Predictor& predictor)
    : predictor_(predictor),
      model_(predictor.model()),
      rules_(ListRules(model_, RuleParts::kWords)) {}

void ReasonFinder::AddReasons(std::span<const double> shares) {
  for (int r = 0; r < Count(shares); ++r) {
    if (shares[r] >= kLeastShare)
      reasons_.push_back({r + 1, rules_[r].sentence, shares[r], std::nullopt});
  }
}

void ReasonFinder::AddLineReasons() {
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

void ReasonFinder::AddClusterReasons() {
  if (!memberships_) memberships_.emplace(model_.rules, Count(model_.features), model_.fuzzifier);
  memberships_->Of(predictor_.encoder().with_gaps());
  AddReasons(memberships_->rule_shares());
  for (Reason& reason : reasons_) {
    reason.output = static_cast<double>(model_.rules[reason.rule_id - 1].cluster);
  }
}

void ReasonFinder::AddType2Reasons() {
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
void ReasonFinder::AddBoxReasons() {
  if (boxes_.empty()) boxes_ = model_.evolver->Rules();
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

std::span<const Reason> ReasonFinder::Find() {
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

}  // namespace granular
