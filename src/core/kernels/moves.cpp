#include "core/kernels/moves.h"

#include <array>

#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/moves.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// (from - c)^2 / 2 - (to - c)^2 / 2 = (from - to) (middle - c)
void MoveLogFirings(const Panel& centers, const Panel& sharpness, int feature, double from,
                    double to, Panel& logs) {
  const hn::CappedTag<double, kLaneStep> tag;
  const size_t stride = logs.stride();
  const double* center = centers.data() + feature * stride;
  const double* sharp = sharpness.data() + feature * stride;
  double* log = logs.data();
  const auto step = hn::Set(tag, from - to);
  const auto middle = hn::Set(tag, (from + to) / 2);
  for (size_t i = 0; i < stride; i += hn::Lanes(tag)) {
    const auto s = hn::Load(tag, sharp + i);
    const auto gap = hn::Sub(middle, hn::Load(tag, center + i));
    hn::Store(hn::Add(hn::Load(tag, log + i), hn::Mul(hn::Mul(step, s), hn::Mul(gap, s))), tag,
              log + i);
  }
}

void MoveLineValues(const Panel& slopes, int feature, double step, Panel& values) {
  const hn::CappedTag<double, kLaneStep> tag;
  const size_t count = values.stride() * values.dimensions();
  const double* slope = slopes.data() + feature * count;
  double* value = values.data();
  for (size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto change = hn::Mul(hn::Load(tag, slope + i), hn::Set(tag, step));
    hn::Store(hn::Add(hn::Load(tag, value + i), change), tag, value + i);
  }
}

void BlendValues(const Panel& shares, const Panel& values, double* out) {
  const hn::CappedTag<double, kLaneStep> tag;
  const size_t stride = values.stride();
  const double* value = values.data();
  for (int k = 0; k < values.dimensions(); ++k, value += stride) {
    std::array<double, kLaneStep> c;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (size_t lane = 0; lane < kLaneStep; lane += hn::Lanes(tag)) {
      auto sum = hn::Zero(tag);
      for (size_t i = lane; i < stride; i += kLaneStep) {
        sum = hn::Add(sum, hn::Mul(hn::Load(tag, shares.data() + i), hn::Load(tag, value + i)));
      }
      hn::StoreU(sum, tag, &c[lane]);
    }
    out[k] = ((c[0] + c[1]) + (c[2] + c[3])) + ((c[4] + c[5]) + (c[6] + c[7]));
  }
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(MoveLogFirings);
HWY_EXPORT(MoveLineValues);
HWY_EXPORT(BlendValues);

void MoveLogFirings(const Panel& centers, const Panel& sharpness, int feature, double from,
                    double to, Panel& logs) {
  HWY_DYNAMIC_DISPATCH(MoveLogFirings)(centers, sharpness, feature, from, to, logs);
}

void MoveLineValues(const Panel& slopes, int feature, double step, Panel& values) {
  HWY_DYNAMIC_DISPATCH(MoveLineValues)(slopes, feature, step, values);
}

void BlendValues(const Panel& shares, const Panel& values, double* out) {
  HWY_DYNAMIC_DISPATCH(BlendValues)(shares, values, out);
}

}  // namespace granular
#endif
