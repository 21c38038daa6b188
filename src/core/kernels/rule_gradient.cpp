#include "core/kernels/rule_gradient.h"

#include <array>
#include <numbers>

#include "core/base/cancel.h"
#include "core/base/random.h"
#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/rule_gradient.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include "core/kernels/multiply-inl.h"

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

using Workspace = RuleGradient::Workspace;

// Vectors run across a tile's rows, or along a parameter row.
constexpr hn::CappedTag<float, 2 * size_t{kLaneStep}> kAcross;
constexpr hn::CappedTag<float, kLaneStep> kAlong;
using Across = hn::Vec<decltype(kAcross)>;
using Along = hn::Vec<decltype(kAlong)>;

// exp(x) for x <= 0, to 1e-5. The floor keeps denormal numbers out of the products that follow.
HWY_INLINE Across QuickExp(Across x) {
  const auto constant = [](float value) HWY_ATTR { return hn::Set(kAcross, value); };
  const Across power = hn::Mul(hn::Max(x, constant(-20)), constant(std::numbers::log2e_v<float>));
  const Across shift = constant(0x1.8p23F + 127);
  const Across shifted = hn::Add(power, shift);
  const Across r = hn::Sub(power, hn::Sub(shifted, shift));
  Across series = hn::MulAdd(constant(0.00966637F), r, constant(0.05592198F));
  series = hn::MulAdd(series, r, constant(0.24022349F));
  series = hn::MulAdd(series, r, constant(0.69312105F));
  series = hn::MulAdd(series, r, constant(1));
  const hn::RebindToUnsigned<decltype(kAcross)> bits;
  return hn::Mul(series, hn::BitCast(kAcross, hn::ShiftLeft<23>(hn::BitCast(bits, shifted))));
}

// Softmax over `count` rows of a tile, for one vector of its columns.
HWY_INLINE void SoftmaxDown(const float* logs, size_t count, size_t width, float* shares) {
  const size_t end = count * width;
  Across top = hn::Load(kAcross, logs);
  for (size_t i = width; i < end; i += width) top = hn::Max(top, hn::Load(kAcross, logs + i));
  Across total = hn::Zero(kAcross);
  for (size_t i = 0; i < end; i += width) {
    const Across weight = QuickExp(hn::Sub(hn::Load(kAcross, logs + i), top));
    total = hn::Add(total, weight);
    hn::Store(weight, kAcross, shares + i);
  }
  const Across inverse = hn::Div(hn::Set(kAcross, 1), total);
  for (size_t i = 0; i < end; i += width) {
    hn::Store(hn::Mul(hn::Load(kAcross, shares + i), inverse), kAcross, shares + i);
  }
}

HWY_INLINE Along Sharpness(Along u) {
  return hn::MulAdd(hn::Mul(u, u), hn::Mul(u, hn::Set(kAlong, 1.0F / 3)), u);
}

HWY_INLINE float Total(Along values) { return hn::GetLane(hn::SumOfLanes(kAlong, values)); }

void Expand(Workspace& work, const float* parameters) {
  const RuleLayout layout = work.layout;
  const size_t stride = layout.stride();
  for (int r = 0; r < layout.rules; ++r) {
    const float* centers = parameters + layout.center(r);
    float* linear = &work.linear[r * stride];
    Along constant = hn::Zero(kAlong);
    for (size_t j = 0; j < stride; j += hn::Lanes(kAlong)) {
      const Along center = hn::Load(kAlong, centers + j);
      const Along s = Sharpness(hn::Load(kAlong, parameters + layout.u(r) + j));
      const Along slope = hn::Mul(hn::Mul(s, s), center);
      hn::Store(hn::Mul(hn::Mul(s, s), hn::Set(kAlong, -0.5F)), kAlong,
                &work.quadratic[r * stride + j]);
      hn::Store(slope, kAlong, linear + j);
      constant = hn::MulAdd(slope, center, constant);
    }
    linear[layout.features] = parameters[layout.bias(r)] - 0.5F * Total(constant);
    for (int k = 0; k < layout.outputs; ++k) {
      float* line = linear + static_cast<size_t>(k + 1) * layout.rules * stride;
      Along shift = hn::Zero(kAlong);
      for (size_t j = 0; j < stride; j += hn::Lanes(kAlong)) {
        const Along local = hn::Load(kAlong, parameters + layout.local(k, r) + j);
        hn::Store(hn::Add(local, hn::Load(kAlong, parameters + layout.shared(k) + j)), kAlong,
                  line + j);
        shift = hn::MulAdd(local, hn::Load(kAlong, centers + j), shift);
      }
      line[layout.features] -= Total(shift);
    }
  }
}

// Sets the loss's derivative by each blended output, and the weight of each agreement term.
HWY_INLINE void OutputErrors(Workspace& work, size_t column, Across target, Across weight) {
  const size_t width = work.tiles.width;
  const size_t outputs = work.layout.outputs;
  const Across one = hn::Set(kAcross, 1);
  const Across agreement = hn::Mul(weight, hn::Set(kAcross, work.objective.agreement));
  const float* blends = &work.blends[column];
  float* errors = &work.errors[column];
  float* agreements = &work.agreements[column];
  if (!work.objective.classify) {
    hn::Store(hn::Mul(hn::Sub(hn::Load(kAcross, blends), target), weight), kAcross, errors);
    hn::Store(agreement, kAcross, agreements);
    return;
  }
  if (outputs > 1) {
    SoftmaxDown(blends, outputs, width, errors);
  } else {
    const Across logit = hn::Load(kAcross, blends);
    const Across small = QuickExp(hn::Neg(hn::Abs(logit)));
    const Across top = hn::IfThenElse(hn::Gt(logit, hn::Zero(kAcross)), one, small);
    hn::Store(hn::Div(top, hn::Add(one, small)), kAcross, errors);
  }
  for (size_t k = 0; k < outputs; ++k) {
    const Across p = hn::Load(kAcross, errors + k * width);
    const Across label = hn::Set(kAcross, outputs > 1 ? static_cast<float>(k) : 1);
    const Across truth = hn::IfThenElseZero(hn::Eq(target, label), one);
    hn::Store(hn::Mul(hn::Sub(p, truth), weight), kAcross, errors + k * width);
    hn::Store(hn::Mul(hn::NegMulAdd(p, p, p), agreement), kAcross, agreements + k * width);
  }
}

// The cost of the rows' targets under one rule.
HWY_INLINE Across TargetCost(std::span<const float> costs, bool classify, Across target) {
  const auto entry = [&](size_t k) HWY_ATTR { return hn::Set(kAcross, costs[k]); };
  if (!classify) return hn::MulAdd(hn::MulAdd(entry(0), target, entry(1)), target, entry(2));
  Across cost = entry(0);
  for (size_t k = 1; k < costs.size(); ++k) {
    cost = hn::IfThenElse(hn::Eq(target, hn::Set(kAcross, static_cast<float>(k))), entry(k), cost);
  }
  return cost;
}

// Replaces each log firing and line value of one vector of rows by the loss's derivative by it.
HWY_INLINE void Differentiate(Workspace& work, size_t column, Across target, Across weight) {
  const size_t width = work.tiles.width;
  const int rules = work.layout.rules;
  const size_t block = rules * width;
  const size_t outputs = work.layout.outputs;
  const bool classify = work.objective.classify;
  float* HWY_RESTRICT firings = &work.values[column];
  const float* HWY_RESTRICT shares = &work.shares[column];
  for (size_t k = 0; k < outputs; ++k) {
    const float* lines = firings + (k + 1) * block;
    Across blend = hn::Zero(kAcross);
    for (size_t i = 0; i < block; i += width) {
      blend = hn::Add(blend, hn::Mul(hn::Load(kAcross, shares + i), hn::Load(kAcross, lines + i)));
    }
    hn::Store(blend, kAcross, &work.blends[k * width + column]);
  }
  OutputErrors(work, column, target, weight);

  // First the derivative by each share, then back through the softmax.
  const size_t terms = work.target_costs.columns();
  const float* target_costs = work.target_costs.data();
  Across mean = hn::Zero(kAcross);
  for (size_t k = 0; k < outputs; ++k) {
    float* lines = firings + (k + 1) * block;
    const Across blend = hn::Load(kAcross, &work.blends[k * width + column]);
    const Across error = hn::Load(kAcross, &work.errors[k * width + column]);
    const Across agreement = hn::Load(kAcross, &work.agreements[k * width + column]);
    const Across half_agreement = hn::Mul(agreement, hn::Set(kAcross, 0.5F));
    mean = hn::Zero(kAcross);
    for (size_t r = 0, i = 0; i < block; ++r, i += width) {
      const Across share = hn::Load(kAcross, shares + i);
      const Across gap = hn::Sub(hn::Load(kAcross, lines + i), blend);
      const Across earlier =
          k > 0 ? hn::Load(kAcross, firings + i)
                : hn::Mul(weight, TargetCost({target_costs + r * terms, terms}, classify, target));
      const Across cost = hn::MulAdd(hn::MulAdd(half_agreement, gap, error), gap, earlier);
      mean = hn::Add(mean, hn::Mul(share, cost));
      hn::Store(cost, kAcross, firings + i);
      hn::Store(hn::Mul(share, hn::MulAdd(agreement, gap, error)), kAcross, lines + i);
    }
  }
  for (size_t i = 0; i < block; i += width) {
    const Across excess = hn::Sub(hn::Load(kAcross, firings + i), mean);
    hn::Store(hn::Mul(hn::Load(kAcross, shares + i), excess), kAcross, firings + i);
  }
}

// Each tile reads this table from a new place, which is far quicker than new draws.
HWY_INLINE void DropRules(Workspace& work) {
  constexpr size_t kDraws = 4096;
  static const auto kUniform = [] {
    std::array<float, kDraws + Tiles::kMostRows> draws{};
    Random random(0);
    for (float& draw : draws) draw = static_cast<float>(random.Uniform());
    return draws;
  }();
  const size_t first = SplitMix(0, ++work.draws);
  const size_t count = work.layout.rules * work.tiles.width;
  const Across chance = hn::Set(kAcross, work.objective.dropout);
  float* firings = work.values.data();
  for (size_t i = 0; i < count; i += hn::Lanes(kAcross)) {
    const auto is_dropped = hn::Lt(hn::LoadU(kAcross, &kUniform[(first + i) % kDraws]), chance);
    const Across fall = hn::IfThenElseZero(is_dropped, hn::Set(kAcross, 20));
    hn::Store(hn::Sub(hn::Load(kAcross, firings + i), fall), kAcross, firings + i);
  }
}

HWY_INLINE void SquareAll(const float* values, size_t count, float* squares) {
  for (size_t i = 0; i < count; i += hn::Lanes(kAcross)) {
    const Across value = hn::Load(kAcross, values + i);
    hn::Store(hn::Mul(value, value), kAcross, squares + i);
  }
}

// Sets the first `rows` rows of the values: the log firings, and then the lines.
HWY_INLINE void Evaluate(Workspace& work, size_t tile, size_t rows) {
  const size_t width = work.tiles.width;
  const size_t stride = work.layout.stride();
  const size_t features = work.layout.features;
  const float* by_feature = &work.tiles.by_feature[tile * width * (features + 1)];
  float* values = work.values.data();
  SquareAll(by_feature, features * width, work.squares.data());
  Multiply<float>(
      {work.linear.data(), stride, 1, by_feature, values, rows, features + 1, width, false});
  Multiply<float>({work.quadratic.data(), stride, 1, work.squares.data(), values,
                   static_cast<size_t>(work.layout.rules), features, width, true});
}

HWY_INLINE void SetShares(Workspace& work) {
  const size_t width = work.tiles.width;
  for (size_t column = 0; column < width; column += hn::Lanes(kAcross)) {
    SoftmaxDown(&work.values[column], work.layout.rules, width, &work.shares[column]);
  }
}

void AddTile(Workspace& work, size_t tile, bool accumulate, float scale) {
  const Tiles& tiles = work.tiles;
  const size_t width = tiles.width;
  const size_t stride = work.layout.stride();
  const size_t rules = work.layout.rules;
  const size_t rows = rules * (1 + work.layout.outputs);
  const float* by_row = &tiles.by_row[tile * width * stride];
  float* squares = work.squares.data();
  float* values = work.values.data();

  Evaluate(work, tile, rows);
  if (work.objective.dropout > 0) DropRules(work);
  SetShares(work);
  for (size_t column = 0; column < width; column += hn::Lanes(kAcross)) {
    const size_t row = tile * width + column;
    const Across weight =
        hn::Mul(hn::Load(kAcross, &tiles.row_weights[row]), hn::Set(kAcross, scale));
    Differentiate(work, column, hn::Load(kAcross, &tiles.targets[row]), weight);
  }
  SquareAll(by_row, width * stride, squares);
  Multiply<float>(
      {values, width, 1, by_row, work.linear_gradient.data(), rows, width, stride, accumulate});
  Multiply<float>({values, width, 1, squares, work.quadratic_gradient.data(), rules, width, stride,
                   accumulate});
}

void SumTargets(Workspace& work, const float* parameters, int count, Matrix& result) {
  const Tiles& tiles = work.tiles;
  const size_t rules = work.layout.rules;
  const size_t stride = RoundUp(result.columns(), kLaneStep);
  AlignedVector<float> terms(tiles.width * stride);
  AlignedVector<float> sums(rules * stride);
  Expand(work, parameters);
  for (int tile = 0; tile < count; ++tile) {
    PollCancel();
    Evaluate(work, tile, rules);
    SetShares(work);
    std::ranges::fill(terms, 0);
    for (size_t place = 0; place < tiles.width; ++place) {
      const float y = tiles.targets[tile * tiles.width + place];
      const float weight = tiles.row_weights[tile * tiles.width + place];
      float* row = &terms[place * stride];
      if (work.objective.classify) {
        row[static_cast<int>(y)] = weight;
      } else {
        std::ranges::copy(std::array{weight * y * y, weight * y, weight}, row);
      }
    }
    Multiply<float>({work.shares.data(), tiles.width, 1, terms.data(), sums.data(), rules,
                     tiles.width, stride, true});
  }
  for (int r = 0; r < result.rows(); ++r) {
    std::copy_n(&sums[r * stride], result.columns(), result[r].begin());
  }
}

// The chain rule back through Expand.
void Contract(Workspace& work, const float* parameters) {
  const RuleLayout layout = work.layout;
  const size_t stride = layout.stride();
  float* gradient = work.gradient.data();
  std::fill(gradient + layout.shared(0), gradient + layout.shared(layout.outputs), 0);
  for (int r = 0; r < layout.rules; ++r) {
    const float* firing = &work.linear_gradient[r * stride];
    gradient[layout.bias(r)] = firing[layout.features];
    const Along total = hn::Set(kAlong, firing[layout.features]);
    for (size_t j = 0; j < stride; j += hn::Lanes(kAlong)) {
      const Along center = hn::Load(kAlong, parameters + layout.center(r) + j);
      const Along u = hn::Load(kAlong, parameters + layout.u(r) + j);
      const Along s = Sharpness(u);
      const Along moment = hn::Load(kAlong, firing + j);
      const Along first = hn::NegMulAdd(center, total, moment);
      const Along second =
          hn::NegMulAdd(center, hn::Add(moment, first),
                        hn::Load(kAlong, &work.quadratic_gradient[r * stride + j]));
      hn::Store(hn::Neg(hn::Mul(second, hn::MulAdd(hn::Mul(u, u), s, s))), kAlong,
                gradient + layout.u(r) + j);
      Along by_center = hn::Mul(hn::Mul(s, s), first);
      for (int k = 0; k < layout.outputs; ++k) {
        const float* line = firing + static_cast<size_t>(k + 1) * layout.rules * stride;
        const Along line_total = hn::Set(kAlong, line[layout.features]);
        const Along by_line = hn::Load(kAlong, line + j);
        float* shared = gradient + layout.shared(k) + j;
        hn::Store(hn::Add(hn::Load(kAlong, shared), by_line), kAlong, shared);
        hn::Store(hn::NegMulAdd(line_total, center, by_line), kAlong,
                  gradient + layout.local(k, r) + j);
        by_center = hn::NegMulAdd(line_total, hn::Load(kAlong, parameters + layout.local(k, r) + j),
                                  by_center);
      }
      hn::Store(by_center, kAlong, gradient + layout.center(r) + j);
    }
    gradient[layout.center(r) + layout.features] = 0;
  }
}

void ComputeGradient(Workspace& work, const float* parameters, int first, int count) {
  Expand(work, parameters);
  for (int i = 0; i < count; ++i) {
    PollCancel();
    AddTile(work, (first + i) % work.tiles.count, i > 0, 1.0F / static_cast<float>(count));
  }
  Contract(work, parameters);
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(ComputeGradient);
HWY_EXPORT(SumTargets);

RuleGradient::RuleGradient(const RuleLayout& layout, const Tiles& tiles, Objective objective)
    : work_{layout, tiles, objective, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}} {
  const size_t rows = static_cast<size_t>(layout.rules) * (1 + layout.outputs);
  work_.linear_gradient = work_.linear = AlignedVector<float>(rows * layout.stride());
  work_.quadratic_gradient = work_.quadratic = AlignedVector<float>(layout.rules * layout.stride());
  work_.squares.resize(tiles.width * layout.stride());
  work_.values.resize(rows * tiles.width);
  work_.shares.resize(layout.rules * tiles.width);
  work_.blends = work_.errors = work_.agreements =
      AlignedVector<float>(layout.outputs * tiles.width);
  work_.gradient.resize(layout.size());
  work_.target_costs =
      Grid<float>(layout.rules, objective.classify ? std::max(layout.outputs, 2) : 3);
}

Matrix RuleGradient::TargetSums(const AlignedVector<float>& parameters, int count) {
  Matrix sums(work_.target_costs.rows(), work_.target_costs.columns());
  HWY_DYNAMIC_DISPATCH(SumTargets)(work_, parameters.data(), count, sums);
  return sums;
}

const AlignedVector<float>& RuleGradient::Compute(const AlignedVector<float>& parameters, int first,
                                                  int count) {
  HWY_DYNAMIC_DISPATCH(ComputeGradient)(work_, parameters.data(), first, count);
  return work_.gradient;
}

}  // namespace granular
#endif
