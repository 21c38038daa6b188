#include "core/kernels/walks.h"

#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/walks.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

#include "core/kernels/portable-inl.h"

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

// (from - c)^2 / 2 - (to - c)^2 / 2 = (from - to) (middle - c)
HWY_INLINE void MoveLogs(const double* centers, const double* sharpness, const Move& move,
                         size_t count, double* logs) {
  const Vector step = hn::Set(kTag, move.from - move.for_conditions);
  const Vector middle = hn::Set(kTag, (move.from + move.for_conditions) / 2);
  for (size_t i = 0; i < count; i += hn::Lanes(kTag)) {
    const Vector sharp = hn::Load(kTag, sharpness + i);
    const Vector gap = hn::Sub(middle, hn::Load(kTag, centers + i));
    const Vector change = hn::Mul(hn::Mul(step, sharp), hn::Mul(gap, sharp));
    hn::Store(hn::Add(hn::Load(kTag, logs + i), change), kTag, logs + i);
  }
}

HWY_INLINE void MoveValues(const double* slopes, const Move& move, size_t count, double* values) {
  const Vector step = hn::Set(kTag, move.for_lines - move.from);
  for (size_t i = 0; i < count; i += hn::Lanes(kTag)) {
    const Vector change = hn::Mul(hn::Load(kTag, slopes + i), step);
    hn::Store(hn::Add(hn::Load(kTag, values + i), change), kTag, values + i);
  }
}

// Returns what turns the weights into shares.
HWY_INLINE double Weigh(const double* logs, size_t count, double* weights) {
  Vector top = hn::Load(kTag, logs);
  for (size_t i = hn::Lanes(kTag); i < count; i += hn::Lanes(kTag)) {
    top = hn::Max(top, hn::Load(kTag, logs + i));
  }
  top = hn::MaxOfLanes(kTag, top);
  return 1 / OrderedSum(count, [&](size_t i) HWY_ATTR {
           const Vector weight = PortableExp(hn::Sub(hn::Load(kTag, logs + i), top));
           hn::Store(weight, kTag, weights + i);
           return weight;
         });
}

// With no call between the strides, the processor overlaps their long chains of operations.
void WalkRules(const WalkedRules& rules, std::span<const Stride> strides, WalkState& state,
               double* outputs) {
  const size_t count = state.logs.stride();
  const size_t value_count = count * state.values.dimensions();
  const double* centers = rules.centers.data();
  const double* sharpness = rules.sharpness.data();
  const double* slopes = rules.slopes.data();
  double* logs = state.logs.data();
  double* values = state.values.data();
  double* weights = state.weights.data();
  double to_shares = 0;
  bool is_weighed = false;
  for (const Stride stride : strides) {
    for (const Move& move : stride) {
      MoveValues(slopes + move.feature * value_count, move, value_count, values);
      if (rules.has_terms[move.feature] == 0) continue;
      MoveLogs(centers + move.feature * count, sharpness + move.feature * count, move, count, logs);
      is_weighed = false;
    }
    if (!is_weighed) to_shares = Weigh(logs, count, weights);
    is_weighed = true;
    for (const double* line = values; line < values + value_count; line += count) {
      *outputs++ = to_shares * OrderedSum(count, [&](size_t i) HWY_ATTR {
                     return hn::Mul(hn::Load(kTag, weights + i), hn::Load(kTag, line + i));
                   });
    }
  }
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(WalkRules);

void WalkRules(const WalkedRules& rules, std::span<const Stride> strides, WalkState& state,
               double* outputs) {
  HWY_DYNAMIC_DISPATCH(WalkRules)(rules, strides, state, outputs);
}

}  // namespace granular
#endif
