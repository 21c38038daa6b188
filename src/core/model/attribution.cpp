#include "core/model/attribution.h"

#include <utility>

#include "core/base/cancel.h"
#include "core/base/random.h"

namespace granular {
namespace {

// Costs are in units of StrideCost. A row gets more pairs of walks while it costs less than is
// usual, and a huge model is measured from fewer background rows.
constexpr double kUsualCostOfARow = 5e5;
constexpr double kMostCostOfARow = 1e7;
constexpr int kMostPairs = 4 * kMostBackgroundRows;
constexpr int kMostExactWalks = 6 * kMostBackgroundRows;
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

double LineAt(const Line& line, std::span<const double> z) {
  return std::inner_product(line.slopes.begin(), line.slopes.end(), z.begin(), line.intercept);
}

// Whether a one-rule model's answer at z is that of its line, with no clamp or logarithm between.
bool IsOnItsLine(const Model& model, std::span<const double> z) {
  const Target& target = model.target;
  if (target.has_labels()) return target.link == Link::kLogit && target.labels.size() == 2;
  const double estimate = target.scaling.Undo(LineAt(model.rules[0].lines[0], z));
  return !target.log_shift && target.range.Contains(estimate) && std::abs(estimate) < kLargest;
}

std::vector<double> MeansIfOnOneLine(const Model& model, const Matrix& rows) {
  if (model.rules.size() != 1 || model.has_clusters()) return {};
  std::vector<double> means(rows.columns());
  for (int i = 0; i < rows.rows(); ++i) {
    if (!IsOnItsLine(model, rows[i])) return {};
    for (int j = 0; j < rows.columns(); ++j) means[j] += rows[i][j] / rows.rows();
  }
  return means;
}

}  // namespace

Attribution::Attribution(const Model& model, Orders orders)
    : model_(model),
      players_(PlayersInRules(model)),
      background_(BackgroundOf(model)),
      moves_(model.features.size()),
      by_player_(players_.size()),
      walkers_(players_.size()),
      strides_(players_.size()),
      values_(players_.size()) {
  for (int p = 0; p < Count(players_); ++p) {
    if (!players_[p].features.empty()) movers_.push_back(p);
  }
  const double pair_cost = 2 * StrideCost(model) * (Count(movers_) + 1);
  const auto pairs_within = [&](double cost, int most) {
    return static_cast<int>(std::clamp<double>(cost / pair_cost, 2, most));
  };
  const int rows = pairs_within(kMostCostOfARow, kMostBackgroundRows);
  if (rows < background_.rows()) {
    background_ = background_.Rows(DrawByWeight(std::vector<double>(background_.rows(), 1), rows));
  }
  means_ = MeansIfOnOneLine(model, background_);
  response_ = ResponseOf(model, background_);
  gives_probability_ = response_->gives_probability();
  // In a single rule, inputs hardly interact.
  const bool are_few = orders == Orders::kFew || model.rules.size() == 1;
  PlanWalks(pairs_within(kUsualCostOfARow, are_few ? kMostBackgroundRows : kMostPairs));
}

void Attribution::PlanWalks(int pairs) {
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
  orders_ = {2 * rows * std::max(pairs / rows, 1), movers};
  Random random(0);
  for (int walk = 0; walk < orders_.rows(); walk += 2) {
    for (int k = movers - 1; k > 0; --k) std::swap(order[k], order[random.Index(k + 1)]);
    std::ranges::copy(order, orders_[walk].begin());
    std::ranges::reverse_copy(order, orders_[walk + 1].begin());
  }
}

// A straight line needs no walks. False if the model is none, at this point.
bool Attribution::FollowLine(const Point& point, int outcome) {
  if (means_.empty() || !IsOnItsLine(model_, point.for_lines)) return false;
  const Target& target = model_.target;
  const double sign = outcome == 1 ? 1 : -1;
  const double factor = target.has_labels() ? sign : target.scaling.scale;
  const Line& line = model_.rules[0].lines[0];
  for (const int player : movers_) {
    double change = 0;
    for (const int j : players_[player].features) {
      change += line.slope(j) * (point.for_lines[j] - means_[j]);
    }
    effects_.by_player[player] = factor * change;
  }
  return true;
}

void Attribution::WalkFromEveryRow(const Point& point, int outcome) {
  const std::vector<double>& starts = StartValues(outcome);
  const double end = Bounded(response_->ValueAt(point, outcome));
  const int walks = orders_.rows() / background_.rows();
  for (int i = 0; i < background_.rows(); ++i) {
    FindMoves(background_[i], point);
    for (int walk = i * walks; walk < (i + 1) * walks; ++walk) {
      Walk(i, orders_[walk], outcome, starts[i], end);
    }
  }
  if (gives_probability_) RescaleToLogOdds(end);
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

void Attribution::FindMoves(std::span<const double> from, const Point& to) {
  Move* next = moves_.data();
  for (const int player : movers_) {
    const Move* first = next;
    for (const int j : players_[player].features) {
      *next = {j, from[j], to.for_conditions[j], to.for_lines[j]};
      next += next->for_conditions == from[j] && next->for_lines == from[j] ? 0 : 1;
    }
    by_player_[player] = Stride(first, next - first);
  }
}

// Adds the walk's part of the mean. Values are divided first, so that no difference overflows.
void Attribution::Walk(int row, std::span<const int> order, int outcome, double start, double end) {
  PollCancel();
  int count = 0;
  for (const int player : order) {
    walkers_[count] = player;
    strides_[count] = by_player_[player];
    count += by_player_[player].empty() ? 0 : 1;
  }
  if (count == 0) return;
  response_->Walk(row, std::span(strides_).first(count - 1), outcome, values_);
  values_[count - 1] = end;
  const double part = 1.0 / orders_.rows();
  double before = part * start;
  for (int i = 0; i < count; ++i) {
    const double after = part * Bounded(values_[i]);
    effects_.by_player[walkers_[i]] += after - std::exchange(before, after);
  }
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
  double mean = 0;
  for (const double start : StartValues(outcome)) mean += start / background_.rows();
  effects_.baseline = Bounded(ClampFinite(mean));
  effects_.by_player.assign(players_.size(), 0);
  if (!FollowLine(point, outcome)) WalkFromEveryRow(point, outcome);
  for (double& effect : effects_.by_player) effect = ClampFinite(effect) + 0.0;
  return effects_;
}

}  // namespace granular
