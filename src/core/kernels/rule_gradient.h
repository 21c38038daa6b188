#pragma once

#include <cstddef>

#include "core/base/grid.h"
#include "core/kernels/tiles.h"

namespace granular {

// Where each parameter of a rule base in training lies in one flat vector. With s = u + u^3/3,
//   log firing of rule r:  bias_r - 1/2 sum_j s_rj^2 (z_j - center_rj)^2
//   its line for output k: shared_k . [z, 1] + local_kr . [z - center_r, 1]
// Every row is `stride` long, and the intercept's place is index `features`.
struct RuleLayout {
  int rules = 0;
  int features = 0;
  int outputs = 0;

  size_t stride() const { return Tiles::RowStride(features); }
  size_t center(int rule) const { return rule * stride(); }
  size_t u(int rule) const { return center(rules + rule); }
  size_t local(int output, int rule) const { return center(rules * (2 + output) + rule); }
  size_t shared(int output) const { return local(outputs, output); }
  size_t bias(int rule) const { return shared(outputs) + rule; }
  size_t size() const { return RoundUp(static_cast<int>(bias(rules)), 2 * kLaneStep); }
};

struct Objective {
  // Log loss on a label's index (logistic for one output, else softmax), or half the squared error.
  bool classify = false;
  // The weight of 1/2 sum_r share_r (line_r - blend)^2, which makes each rule's own line fit its
  // rows. For labels it is multiplied by p (1 - p), taken as a constant.
  float agreement = 0;
  // The chance that a rule is silenced for a row, drawn anew at each step (DropRule, by Wu, Yuan,
  // Huang and Tan). Its neighbours then have to give fair answers too, which curbs overfitting.
  float dropout = 0;
};

class RuleGradient {
 public:
  RuleGradient(const RuleLayout& layout, const Tiles& tiles, Objective objective);

  // The gradient of the mean loss over `count` tiles, taken in a cycle from `first`.
  const AlignedVector<float>& Compute(const AlignedVector<float>& parameters, int first, int count);

  // Adds sum_r share_r cost_r(y) to the loss, which draws each row towards the rules where its
  // target is cheap. A rule's row holds a cost for each label, or the coefficients of a polynomial
  // in y from the highest power down.
  void SetTargetCosts(Grid<float> costs) { work_.target_costs = std::move(costs); }

  // For each rule, the sums over the first `count` tiles of its share times each row's weight: on
  // each label, or times y^2, y and 1.
  Matrix TargetSums(const AlignedVector<float>& parameters, int count);

  struct Workspace {
    RuleLayout layout;
    const Tiles& tiles;
    Objective objective;
    // Firings and lines expanded in powers of z, so that a tile takes four matrix products. The
    // rows of `linear` are the rules' log firings, then their lines output by output.
    AlignedVector<float> linear, quadratic, linear_gradient, quadratic_gradient;
    AlignedVector<float> squares, values, shares, blends, errors, agreements;
    AlignedVector<float> gradient;
    Grid<float> target_costs;
    uint64_t draws = 0;
  };

 private:
  Workspace work_;
};

}  // namespace granular
