#include "core/model/attribution.h"

#include <utility>

#include "core/base/cancel.h"
#include "core/base/random.h"

namespace granular {
namespace {

constexpr int kWalks = 2 * kMostBackgroundRows;
constexpr int kMostExactWalks = 6 * kMostBackgroundRows;
// In units of Response::step_cost. A huge model is measured from fewer background rows.
constexpr double kMostCostOfARow = 1e7;
constexpr Range kProbabilities{1e-9, 1 - 1e-9};

double Logit(double probability) { return std::log(probability / (1 - probability)); }

// Keeps the features that can change the answer.
std::vector<Player> PlayersInRules(const Model& model) {
  std::vector<bool> is_read(model.features.size());
  const auto mark = [&](const std::vector<double>& slopes) {
    for (int j = 0; j < Count(slopes); ++j) is_read[j] = is_read[j] || slopes[j] != 0;
  };
  for (const Rule& rule : model.rules) {
    for (const Term& term : rule.terms) is_read[term.feature] = true;
    for (const Line& line : rule.lines) mark(line.slopes);
  }
  for (int r = 0; model.rules.empty() && r < model.type2_rules(); ++r) {
    const Type2Rule& rule = model.type2->base.rules[r];
    for (const Type2Term& term : rule.terms) is_read[term.feature] = true;
    mark(rule.slopes);
    mark(rule.spreads);
  }
  std::vector<Player> players = PlayersOf(model);
  for (Player& player : players) std::erase_if(player.features, [&](int j) { return !is_read[j]; });
  return players;
}

}  // namespace

Attribution::Attribution(const Model& model)
    : players_(PlayersInRules(model)),
      response_(ResponseOf(model)),
      gives_probability_(response_->gives_probability()),
      background_(BackgroundOf(model)),
      changes_(players_.size()) {
  for (int p = 0; p < Count(players_); ++p) {
    if (!players_[p].features.empty()) movers_.push_back(p);
  }
  const double affordable = kMostCostOfARow / (2 * response_->step_cost() * (Count(movers_) + 1));
  if (affordable < background_.rows() && background_.rows() > 2) {
    const std::vector<double> weights(background_.rows(), 1);
    background_ =
        background_.Rows(DrawByWeight(weights, std::max(static_cast<int>(affordable), 2)));
  }
  PlanWalks();
}

void Attribution::PlanWalks() {
  const int rows = background_.rows();
  const int movers = Count(movers_);
  std::vector<int> order = movers_;
  int all_walks = rows;
  for (int k = 2; k <= movers && all_walks <= kMostExactWalks; ++k) all_walks *= k;
  if (all_walks <= kMostExactWalks) {
    orders_ = {all_walks, movers};
    for (int walk = 0; walk < all_walks; ++walk) {
      std::ranges::copy(order, orders_[walk].begin());
      std::ranges::next_permutation(order);
    }
    return;
  }
  const double affordable = kMostCostOfARow / (response_->step_cost() * movers);
  const int pairs = static_cast<int>(std::min<double>(kWalks, affordable)) / (2 * rows);
  orders_ = {2 * rows * std::max(pairs, 1), movers};
  Random random(0);
  for (int walk = 0; walk < orders_.rows(); walk += 2) {
    // Each shuffle is used in all its rotations, so that every input takes every place.
    if (walk / 2 % movers == 0) {
      for (int k = movers - 1; k > 0; --k) std::swap(order[k], order[random.Index(k + 1)]);
    }
    std::ranges::rotate(order, order.begin() + 1);
    std::ranges::copy(order, orders_[walk].begin());
    std::ranges::reverse_copy(order, orders_[walk + 1].begin());
  }
}

double Attribution::Bounded(double value) const {
  return gives_probability_ ? kProbabilities.Clamp(value) : value;
}

const std::vector<double>& Attribution::StartValues(int outcome) {
  std::vector<double>& values = start_values_[outcome];
  for (int i = Count(values); i < background_.rows(); ++i) {
    values.push_back(Bounded(response_->ValueAt({background_[i], background_[i]}, outcome)));
  }
  return values;
}

// Adds the walk's part of the mean. Values are divided first, so that no difference overflows.
void Attribution::Walk(std::span<const int> order, const Point& point, int outcome, Range ends) {
  PollCancel();
  steps_.clear();
  for (const int player : order) {
    if (!changes_[player].empty()) steps_.push_back(player);
  }
  if (steps_.empty()) return;
  const double part = 1.0 / orders_.rows();
  double before = part * ends.low;
  response_->Restart();
  for (const int player : std::span(steps_).first(steps_.size() - 1)) {
    for (const int feature : changes_[player]) response_->Move(feature, point);
    const double after = part * Bounded(response_->Value(outcome));
    effects_.by_player[player] += after - std::exchange(before, after);
  }
  effects_.by_player[steps_.back()] += part * ends.high - before;
}

// The effects keep their signs and proportions.
void Attribution::RescaleToLogOdds(double probability) {
  const double usual = effects_.baseline;
  const double slope = 1 / (usual * (1 - usual));
  const double sum = std::accumulate(effects_.by_player.begin(), effects_.by_player.end(), 0.0);
  effects_.baseline = Logit(usual);
  const double change = Logit(probability) - effects_.baseline;
  const bool is_measurable = std::abs(change) > 1e-10 && change * sum > 0;
  for (double& effect : effects_.by_player) effect *= is_measurable ? change / sum : slope;
}

const Effects& Attribution::Of(const Point& point, int outcome) {
  const std::vector<double>& starts = StartValues(outcome);
  const double end = Bounded(response_->ValueAt(point, outcome));
  effects_.baseline = 0;
  effects_.by_player.assign(players_.size(), 0);
  const int walks = orders_.rows() / background_.rows();
  for (int i = 0; i < background_.rows(); ++i) {
    const std::span<const double> from = background_[i];
    effects_.baseline += starts[i] / background_.rows();
    for (const int player : movers_) {
      changes_[player].clear();
      for (const int j : players_[player].features) {
        const bool is_same = point.for_conditions[j] == from[j] && point.for_lines[j] == from[j];
        if (!is_same) changes_[player].push_back(j);
      }
    }
    response_->Start(from);
    for (int walk = i * walks; walk < (i + 1) * walks; ++walk) {
      Walk(orders_[walk], point, outcome, {starts[i], end});
    }
  }
  effects_.baseline = Bounded(ClampFinite(effects_.baseline));
  if (gives_probability_) RescaleToLogOdds(end);
  for (double& effect : effects_.by_player) effect = ClampFinite(effect) + 0.0;
  return effects_;
}

}  // namespace granular
