#include "core/kernels/bands.h"

#include "core/base/statistics.h"
#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/bands.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

#include "core/kernels/portable-inl.h"

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

void ShiftedLogFirings(const ShiftedGaussians& sets, const double* z, Panel& out) {
  const hn::CappedTag<double, kLaneStep> tag;
  const size_t stride = out.stride();
  const size_t dimensions = sets.centers.dimensions();
  for (size_t i = 0; i < stride; i += hn::Lanes(tag)) {
    auto sum = hn::Zero(tag);
    for (size_t j = 0, at = i; j < dimensions; ++j, at += stride) {
      const auto gap =
          hn::Abs(hn::Sub(hn::Set(tag, z[j]), hn::Load(tag, sets.centers.data() + at)));
      const auto shifted = hn::Add(gap, hn::Load(tag, sets.shifts.data() + at));
      const auto scaled =
          hn::Mul(hn::Max(shifted, hn::Zero(tag)), hn::Load(tag, sets.sharpness.data() + at));
      sum = hn::Add(sum, hn::Mul(scaled, scaled));
    }
    hn::Store(hn::Mul(sum, hn::Set(tag, -0.5)), tag, out.data() + i);
  }
  std::fill(out.data() + out.items(), out.data() + stride, -kLargest);
}

void FireSecondarySets(SecondarySets& sets, const double* z) {
  const size_t stride = sets.centers.stride();
  const size_t dimensions = sets.centers.dimensions();
  const Vector zero = hn::Zero(kTag);
  const Vector one = hn::Set(kTag, 1);
  for (size_t i = 0; i < stride; i += hn::Lanes(kTag)) {
    for (size_t at = i; at < SecondarySets::kPlanes * stride; at += stride) {
      hn::Store(one, kTag, sets.lower.data() + at);
      hn::Store(one, kTag, sets.upper.data() + at);
    }
    for (size_t j = 0; j < dimensions; ++j) {
      const Vector sharpness = hn::Load(kTag, sets.sharpness.data() + j * stride + i);
      const auto has_no_term = hn::Eq(sharpness, zero);
      if (hn::AllTrue(kTag, has_no_term)) continue;
      const Vector scaled = hn::Mul(
          hn::Sub(hn::Set(kTag, z[j]), hn::Load(kTag, sets.centers.data() + j * stride + i)),
          sharpness);
      const Vector grade = PortableExp(hn::Mul(hn::Mul(scaled, scaled), hn::Set(kTag, -0.5)));
      const Vector unit = hn::IfThenZeroElse(has_no_term, sets.is_scaled ? grade : one);
      for (size_t plane = 0; plane < SecondarySets::kPlanes; ++plane) {
        const Vector reach = hn::Mul(unit, hn::Set(kTag, sets.reaches[plane]));
        double* lower = sets.lower.data() + plane * stride + i;
        double* upper = sets.upper.data() + plane * stride + i;
        hn::Store(hn::Mul(hn::Load(kTag, lower), hn::Max(hn::Sub(grade, reach), zero)), kTag,
                  lower);
        hn::Store(hn::Mul(hn::Load(kTag, upper), hn::Min(hn::Add(grade, reach), one)), kTag, upper);
      }
    }
  }
}

void AddGreatestMeans(const Panel& lower, const Panel& upper, std::span<const double> values,
                      std::span<const int> falling, double factor, Panel& sums) {
  const hn::CappedTag<double, kLaneStep> tag;
  const size_t stride = sums.stride();
  for (size_t i = 0; i < stride; i += hn::Lanes(tag)) {
    auto sum = hn::Zero(tag);
    auto total = hn::Zero(tag);
    for (size_t r = 0; r < values.size(); ++r) {
      const auto weight = hn::Load(tag, lower.data() + r * stride + i);
      sum = hn::Add(sum, hn::Mul(weight, hn::Set(tag, values[r])));
      total = hn::Add(total, weight);
    }
    for (const int r : falling) {
      const size_t at = r * stride + i;
      const auto value = hn::Set(tag, values[r]);
      const auto room = hn::Sub(hn::Load(tag, upper.data() + at), hn::Load(tag, lower.data() + at));
      const auto added = hn::IfThenZeroElse(hn::Lt(hn::Mul(value, total), sum), room);
      sum = hn::Add(sum, hn::Mul(added, value));
      total = hn::Add(total, added);
    }
    const auto mean =
        hn::Div(sum, hn::Max(total, hn::Set(tag, std::numeric_limits<double>::min())));
    hn::Store(hn::Add(hn::Load(tag, sums.data() + i), hn::Mul(mean, hn::Set(tag, factor))), tag,
              sums.data() + i);
  }
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(ShiftedLogFirings);
HWY_EXPORT(FireSecondarySets);
HWY_EXPORT(AddGreatestMeans);

void FireSecondarySets(SecondarySets& sets, const double* z) {
  HWY_DYNAMIC_DISPATCH(FireSecondarySets)(sets, z);
}

void ShiftedLogFirings(const ShiftedGaussians& sets, const double* z, Panel& out) {
  HWY_DYNAMIC_DISPATCH(ShiftedLogFirings)(sets, z, out);
}

void AddGreatestMeans(const Panel& lower, const Panel& upper, std::span<const double> values,
                      std::span<const int> falling, double factor, Panel& sums) {
  HWY_DYNAMIC_DISPATCH(AddGreatestMeans)(lower, upper, values, falling, factor, sums);
}

}  // namespace granular
#endif
