#include "core/evolve/evolver.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/limits.h"
#include "core/evolve/packing.h"

namespace granular {
namespace {

std::vector<Column> Checked(std::vector<Column> inputs) {
  if (inputs.empty()) {
    throw Error(Fault::kBadData, "there is no column to learn from",
                "Evolving models take numbers and booleans. Name them in the option \"inputs\".");
  }
  if (Count(inputs) > kMaxEvolvingInputs) {
    throw Error(Fault::kOverLimit,
                fmt::format("an evolving model takes at most {} inputs, not {}", kMaxEvolvingInputs,
                            inputs.size()),
                "Choose some with the option \"inputs\".");
  }
  return inputs;
}

std::variant<AdaptiveLearner, PublishedLearner> LearnerFor(const EvolveSettings& settings,
                                                           int inputs) {
  if (settings.published) return PublishedLearner(settings);
  return AdaptiveLearner(settings, inputs);
}

template <class Item, class Share>
void ScaleShares(std::vector<Item>& items, Share share) {
  double total = 0;
  for (Item& item : items) total += share(item);
  for (Item& item : items) share(item) /= total;
}

}  // namespace

Evolver::Evolver(EvolveSettings settings, std::vector<Column> inputs)
    : settings_(std::move(settings)),
      inputs_(Checked(std::move(inputs))),
      learner_(LearnerFor(settings_, Count(inputs_))) {}

int64_t Evolver::rows_learned() const {
  return std::visit([](const auto& learner) { return learner.state().rows; }, learner_);
}

size_t Evolver::bytes() const {
  constexpr size_t kFixedBytes = 2048;
  constexpr size_t kGranuleBytes = 256;
  const size_t granules =
      std::visit([](const auto& learner) { return learner.state().granules.size(); }, learner_);
  size_t bytes = kFixedBytes + settings_.given.size() +
                 (granules + 8) * (kGranuleBytes + 4 * sizeof(double) * inputs_.size());
  for (const std::string& label : labels_) bytes += sizeof(std::string) + label.size();
  return bytes;
}

void Evolver::Learn(std::span<const double> row, std::optional<std::string_view> label,
                    std::vector<Event>* events) {
  GRANULAR_CHECK(row.size() == inputs_.size());
  if (!std::ranges::all_of(row, [](double x) { return std::abs(x) <= kMaxReading; })) {
    ++rows_skipped_;
    return;
  }
  Judge(row, events);
  std::vector<Event> unwanted;
  const int number = label ? NumberOf(*label) : 0;
  std::visit([&](auto& learner) { learner.Learn(row, number, events ? *events : unwanted); },
             learner_);
  alarm_.CalibrateIfDue(rows_learned());
}

// Compares a row with what came before it, for an alert and for the calibration.
void Evolver::Judge(std::span<const double> row, std::vector<Event>* events) {
  const int64_t rows = rows_learned();
  const bool is_sampled = Alarm::Samples(rows);
  if (!is_sampled && events == nullptr) return;
  const bool needs_all = is_sampled || settings_.alert_above < Alarm::kRareScore;
  const Strangeness strangeness =
      Inspect(row, needs_all ? Detail::kFull : Detail::kEnoughForRareScores);
  // Judged first, so that the event agrees with the score that the row had before it was learned.
  const std::optional<Alarm::Verdict> verdict =
      events != nullptr ? alarm_.Judge(strangeness, rows) : std::nullopt;
  if (is_sampled) alarm_.Observe(strangeness);
  if (!verdict || verdict->score <= settings_.alert_above) return;
  events->push_back({.kind = EventKind::kAnomaly,
                     .cluster_id = strangeness.cluster,
                     .score = verdict->score,
                     .input = verdict->cause.input,
                     .value = row[verdict->cause.input],
                     .usual = verdict->cause.usual});
}

// A label beyond the limits counts as unknown.
int Evolver::NumberOf(std::string_view label) {
  const auto found = std::ranges::find(labels_, label);
  if (found != labels_.end()) return static_cast<int>(found - labels_.begin()) + 1;
  if (Count(labels_) == kMaxLabels || label.size() > kMaxLabelBytes || !IsValidText(label))
    return 0;
  labels_.emplace_back(label);
  return Count(labels_);
}

EvolvedState Evolver::State() const {
  EvolvedState state{rows_skipped_, labels_, alarm_, {}, {}};
  if (const auto* learner = std::get_if<AdaptiveLearner>(&learner_)) {
    state.adaptive = learner->state();
  } else {
    state.published = std::get<PublishedLearner>(learner_).state();
  }
  return state;
}

void Evolver::Restore(EvolvedState state) {
  CheckState(state, settings_, Count(inputs_));
  rows_skipped_ = state.rows_skipped;
  labels_ = std::move(state.labels);
  alarm_ = std::move(state.alarm);
  if (auto* learner = std::get_if<AdaptiveLearner>(&learner_)) {
    learner->Restore(std::move(*state.adaptive));
  } else {
    std::get<PublishedLearner>(learner_).Restore(std::move(*state.published));
  }
}

std::string Evolver::Save() const {
  Packing packing;
  EvolvedState state = State();
  packing.Field("state", state);
  return packing.Take();
}

void Evolver::Load(std::string_view bytes) {
  Packing packing(bytes);
  EvolvedState state;
  packing.Field("state", state);
  packing.RequireEnd();
  Restore(std::move(state));
}

Strangeness Evolver::Inspect(std::span<const double> row, Detail detail) const {
  return std::visit([&](const auto& learner) { return learner.Inspect(row, detail); }, learner_);
}

std::optional<int64_t> Evolver::Assign(std::span<const double> row) const {
  const int64_t id = std::visit([&](const auto& learner) { return learner.Assign(row); }, learner_);
  return id != 0 ? std::optional(id) : std::nullopt;
}

std::optional<std::string_view> Evolver::Classify(std::span<const double> row) const {
  if (labels_.empty()) return std::nullopt;
  const int label =
      std::visit([&](const auto& learner) { return learner.Classify(row); }, learner_);
  if (label == 0) return std::nullopt;
  return labels_[label - 1];
}

std::optional<double> Evolver::Anomaly(std::span<const double> row) const {
  const auto verdict = alarm_.Judge(Inspect(row, Detail::kFull), rows_learned());
  return verdict ? std::optional(verdict->score) : std::nullopt;
}

std::vector<BoxRule> Evolver::Rules() const {
  std::vector<BoxRule> rules =
      std::visit([](const auto& learner) { return learner.Rules(); }, learner_);
  const auto share = [](auto& rule) -> auto& { return rule.outline.share; };
  ScaleShares(rules, share);
  std::ranges::stable_sort(rules, std::greater(), share);
  return rules;
}

std::vector<Outline> Evolver::Clusters() const {
  std::vector<Outline> clusters =
      std::visit([](const auto& learner) { return learner.Clusters(); }, learner_);
  ScaleShares(clusters, [](Outline& cluster) -> double& { return cluster.share; });
  return clusters;
}

}  // namespace granular
