#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/model/background.h"
#include "core/model/response.h"

namespace granular {

struct Effects {
  double baseline = 0;
  std::vector<double> by_player;
};

// Shapley values of a model's answer against its background (Strumbelj and Kononenko's sampling of
// orders). A walk turns a background row into the row asked about, one input at a time, and credits
// each input with the change in the answer. So the effects sum to the answer less the baseline,
// whatever the walks. Where there are few orders, all are walked. Otherwise each fixed order is
// also walked backwards, which is exact unless three or more inputs interact.
class Attribution {
 public:
  // Few orders are enough for effects that will be averaged.
  enum class Orders { kFew, kMany };

  // The model must outlive it, and not be an evolving one.
  explicit Attribution(const Model& model, Orders orders = Orders::kMany);
  Attribution(const Attribution&) = delete;
  Attribution& operator=(const Attribution&) = delete;

  std::span<const Player> players() const { return players_; }
  const Matrix& background() const { return background_; }

  // The index of the likeliest label or cluster, and 0 for a regressor.
  int Likeliest(const Point& point) { return response_->Likeliest(point); }

  // On the estimate, or on the log-odds of an outcome. Valid until the next call.
  const Effects& Of(const Point& point, int outcome);

 private:
  void PlanWalks(int pairs);
  bool FollowLine(const Point& point, int outcome);
  void WalkFromEveryRow(const Point& point, int outcome);
  double Bounded(double value) const;
  const std::vector<double>& StartValues(int outcome);
  void FindMoves(std::span<const double> from, const Point& to);
  void Walk(int row, std::span<const int> order, int outcome, double start, double end);
  void RescaleToLogOdds(double probability);

  const Model& model_;
  std::vector<Player> players_;
  std::vector<int> movers_;  // the players that some rule reads
  Matrix background_;
  std::unique_ptr<Response> response_;
  bool gives_probability_ = false;
  std::vector<double> means_;  // of the background, if the model is one straight line there
  Grid<int> orders_;           // of the movers: equally many for each background row
  std::map<int, std::vector<double>> start_values_;  // by outcome, then background row

  std::vector<Move> moves_;        // from one background row
  std::vector<Stride> by_player_;  // parts of those
  std::vector<int> walkers_;       // the players that move in one walk, in its order
  std::vector<Stride> strides_;
  std::vector<double> values_;
  Effects effects_;
};

}  // namespace granular
