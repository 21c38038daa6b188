#include "core/kernels/adam.h"

#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/adam.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr float kMeanDecay = 0.9F;
constexpr float kSquareDecay = 0.99F;

void AdamStep(Adam& state, float* parameters, const float* gradient, float rate,
              float square_correction, float penalty_factor) {
  const hn::CappedTag<float, 2 * size_t{kLaneStep}> d;
  const auto constant = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  // Denormal numbers are a hundred times slower on some processors.
  const auto flush = [&](auto value, float least) HWY_ATTR {
    return hn::IfThenElseZero(hn::Gt(hn::Abs(value), constant(least)), value);
  };
  const size_t count = state.mean.size();
  const float* strengths = state.strengths.data();
  const float* anchors = state.anchors.data();
  const float* scales = state.step_scales.data();
  float* means = state.mean.data();
  float* squares = state.mean_square.data();
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto value = hn::Load(d, parameters + i);
    const auto strength = hn::Mul(hn::Load(d, strengths + i), constant(penalty_factor));
    const auto offset = hn::Sub(value, hn::Load(d, anchors + i));
    const auto slope = flush(hn::MulAdd(strength, offset, hn::Load(d, gradient + i)), 1e-15F);
    const auto mean = flush(
        hn::MulAdd(hn::Sub(hn::Load(d, means + i), slope), constant(kMeanDecay), slope), 1e-20F);
    const auto square = hn::Mul(slope, slope);
    const auto mean_square = hn::Max(
        hn::MulAdd(hn::Sub(hn::Load(d, squares + i), square), constant(kSquareDecay), square),
        constant(1e-30F));
    const auto step =
        hn::Mul(mean, hn::ApproximateReciprocalSqrt(
                          hn::MulAdd(mean_square, constant(square_correction), constant(1e-14F))));
    hn::Store(mean, d, means + i);
    hn::Store(mean_square, d, squares + i);
    hn::Store(
        flush(hn::NegMulAdd(step, hn::Mul(constant(rate), hn::Load(d, scales + i)), value), 1e-9F),
        d, parameters + i);
  }
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(AdamStep);

void Adam::Step(Floats& parameters, const Floats& gradient, double rate, double penalty_factor) {
  mean_bias *= HWY_STATIC_DISPATCH(kMeanDecay);
  square_bias *= HWY_STATIC_DISPATCH(kSquareDecay);
  const auto step = HWY_DYNAMIC_DISPATCH(AdamStep);
  step(*this, parameters.data(), gradient.data(), static_cast<float>(rate / (1 - mean_bias)),
       static_cast<float>(1 / (1 - square_bias)), static_cast<float>(penalty_factor));
}

}  // namespace granular
#endif
