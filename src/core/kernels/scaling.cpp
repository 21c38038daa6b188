#include "core/kernels/scaling.h"

#include "core/base/limits.h"
#include "core/base/statistics.h"
#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/scaling.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

#include "core/kernels/portable-inl.h"

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

HWY_INLINE Vector Within(Vector x, Vector low, Vector high) {
  return hn::Min(hn::Max(x, low), high);
}

void ScaleFeatures(FeatureScales& scales) {
  const size_t stride = scales.values.stride();
  const double* settings = scales.settings.data();
  double* values = scales.values.data();
  const Vector half = hn::Set(kTag, 0.5);
  for (size_t i = 0; i < stride; i += hn::Lanes(kTag)) {
    const auto setting = [&](FeatureScales::Setting which)
                             HWY_ATTR { return hn::Load(kTag, settings + which * stride + i); };
    const auto set = [&](FeatureScales::Value which, Vector value)
                         HWY_ATTR { hn::Store(value, kTag, values + which * stride + i); };
    const Vector raw = hn::Load(kTag, values + i);
    const auto is_known = hn::Lt(hn::Abs(raw), hn::Set(kTag, kInfinity));
    const Vector known = hn::IfThenElse(is_known, raw, setting(FeatureScales::kFill));
    // Step for step as Scaling::Apply, which training uses.
    const Vector halved =
        hn::Div(hn::Sub(hn::Mul(known, half), hn::Mul(setting(FeatureScales::kOffset), half)),
                setting(FeatureScales::kScale));
    const Vector z = Within(hn::Add(halved, halved), hn::Set(kTag, -kMaxMagnitude),
                            hn::Set(kTag, kMaxMagnitude));
    const Vector in_range =
        Within(z, setting(FeatureScales::kRangeLow), setting(FeatureScales::kRangeHigh));
    set(FeatureScales::kInRange, in_range);
    set(FeatureScales::kInReach,
        Within(z, setting(FeatureScales::kReachLow), setting(FeatureScales::kReachHigh)));
    set(FeatureScales::kUnclamped, z);
    set(FeatureScales::kWithGaps, hn::IfThenElse(is_known, in_range, hn::Set(kTag, kNaN)));
  }
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(ScaleFeatures);

void ScaleFeatures(FeatureScales& scales) { HWY_DYNAMIC_DISPATCH(ScaleFeatures)(scales); }

}  // namespace granular
#endif
