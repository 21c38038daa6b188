#include "core/kernels/rule_gradient.h"

#include <numbers>

#include "core/base/cancel.h"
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

// Replaces each log firing and line value of one vector of rows by the loss's derivative by it.
HWY_INLINE void Differentiate(Workspace& work, size_t column, Across target, Across weight) {
  const size_t width = work.tiles.width;
  const size_t block = work.layout.rules * width;
  const size_t outputs = work.layout.outputs;
  float* firings = &work.values[column];
  float* shares = &work.shares[column];
  SoftmaxDown(firings, work.layout.rules, width, shares);
  for (size_t k = 0; k < outputs; ++k) {
    const float* lines = firings + (k + 1) * block;
    Across blend = hn::Zero(kAcross);
    for (size_t i = 0; i < block; i += width) {
      blend = hn::MulAdd(hn::Load(kAcross, shares + i), hn::Load(kAcross, lines + i), blend);
    }
    hn::Store(blend, kAcross, &work.blends[k * width + column]);
  }
  OutputErrors(work, column, target, weight);
  for (size_t k = 0; k < outputs; ++k) {
    float* lines = firings + (k + 1) * block;
    const Across blend = hn::Load(kAcross, &work.blends[k * width + column]);
    const Across error = hn::Load(kAcross, &work.errors[k * width + column]);
    const Across agreement = hn::Load(kAcross, &work.agreements[k * width + column]);
    const Across half_agreement = hn::Mul(agreement, hn::Set(kAcross, 0.5F));
    Across spread = hn::Zero(kAcross);
    for (size_t i = 0; i < block; i += width) {
      const Across gap = hn::Sub(hn::Load(kAcross, lines + i), blend);
      spread = hn::MulAdd(hn::Mul(hn::Load(kAcross, shares + i), gap), gap, spread);
    }
    spread = hn::Mul(spread, half_agreement);
    for (size_t i = 0; i < block; i += width) {
      const Across share = hn::Load(kAcross, shares + i);
      const Across gap = hn::Sub(hn::Load(kAcross, lines + i), blend);
      const Across cost = hn::MulSub(hn::MulAdd(half_agreement, gap, error), gap, spread);
      const Across earlier = k > 0 ? hn::Load(kAcross, firings + i) : hn::Zero(kAcross);
      hn::Store(hn::MulAdd(share, cost, earlier), kAcross, firings + i);
      hn::Store(hn::Mul(share, hn::MulAdd(agreement, gap, error)), kAcross, lines + i);
    }
  }
}

// Adds to what Differentiate has left in place of the log firings.
HWY_INLINE void AddTargetCosts(Workspace& work, size_t column, Across target, Across weight) {
  const Grid<float>& costs = work.target_costs;
  const size_t width = work.tiles.width;
  float* firings = &work.values[column];
  const float* shares = &work.shares[column];
  Across mean = hn::Zero(kAcross);
  for (int r = 0; r < costs.rows(); ++r) {
    Across cost = hn::Zero(kAcross);
    for (int k = 0; k < costs.columns(); ++k) {
      const Across entry = hn::Set(kAcross, costs[r][k]);
      const auto is_label = hn::Eq(target, hn::Set(kAcross, static_cast<float>(k)));
      cost = work.objective.classify ? hn::IfThenElse(is_label, entry, cost)
                                     : hn::MulAdd(cost, target, entry);
    }
    cost = hn::Mul(hn::Mul(cost, weight), hn::Load(kAcross, shares + r * width));
    hn::Store(hn::Add(hn::Load(kAcross, firings + r * width), cost), kAcross, firings + r * width);
    mean = hn::Add(mean, cost);
  }
  for (int r = 0; r < costs.rows(); ++r) {
    const Across share = hn::Load(kAcross, shares + r * width);
    hn::Store(hn::NegMulAdd(share, mean, hn::Load(kAcross, firings + r * width)), kAcross,
              firings + r * width);
  }
}

HWY_INLINE void SquareAll(const float* values, size_t count, float* squares) {
  for (size_t i = 0; i < count; i += hn::Lanes(kAcross)) {
    const Across value = hn::Load(kAcross, values + i);
    hn::Store(hn::Mul(value, value), kAcross, squares + i);
  }
}

void AddTile(Workspace& work, size_t tile, bool accumulate, float scale) {
  const Tiles& tiles = work.tiles;
  const size_t width = tiles.width;
  const size_t stride = work.layout.stride();
  const size_t features = work.layout.features;
  const size_t rules = work.layout.rules;
  const size_t rows = rules * (1 + work.layout.outputs);
  const float* by_feature = &tiles.by_feature[tile * width * (features + 1)];
  const float* by_row = &tiles.by_row[tile * width * stride];
  float* squares = work.squares.data();
  float* values = work.values.data();

  SquareAll(by_feature, features * width, squares);
  Multiply<float>(
      {work.linear.data(), stride, 1, by_feature, values, rows, features + 1, width, false});
  Multiply<float>(
      {work.quadratic.data(), stride, 1, squares, values, rules, features, width, true});
  for (size_t column = 0; column < width; column += hn::Lanes(kAcross)) {
    const size_t row = tile * width + column;
    const Across weight =
        hn::Mul(hn::Load(kAcross, &tiles.row_weights[row]), hn::Set(kAcross, scale));
    const Across target = hn::Load(kAcross, &tiles.targets[row]);
    Differentiate(work, column, target, weight);
    AddTargetCosts(work, column, target, weight);
  }
  SquareAll(by_row, width * stride, squares);
  Multiply<float>(
      {values, width, 1, by_row, work.linear_gradient.data(), rows, width, stride, accumulate});
  Multiply<float>({values, width, 1, squares, work.quadratic_gradient.data(), rules, width, stride,
                   accumulate});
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
}

const AlignedVector<float>& RuleGradient::Compute(const AlignedVector<float>& parameters, int first,
                                                  int count) {
  HWY_DYNAMIC_DISPATCH(ComputeGradient)(work_, parameters.data(), first, count);
  return work_.gradient;
}

}  // namespace granular
#endif
