// What the asking kernels share. Nothing here uses a fused multiply-add or lets the vector width
// decide the order of a sum.

// Compiled once for each SIMD target, hence Highway's toggle in place of an include guard.
#if defined(GRANULAR_KERNELS_PORTABLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRANULAR_KERNELS_PORTABLE_INL_H
#undef GRANULAR_KERNELS_PORTABLE_INL_H
#else
#define GRANULAR_KERNELS_PORTABLE_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <numbers>

#include "core/kernels/aligned.h"

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kLaneStep>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;

// Combines all values in kLaneStep fixed chains, whatever the vector width.
template <class Value, class Combine>
HWY_INLINE std::array<double, kLaneStep> Chains(size_t count, Value value, Combine combine) {
  std::array<double, kLaneStep> chains;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (size_t lane = 0; lane < kLaneStep; lane += hn::Lanes(kTag)) {
    Vector chain = value(lane);
    for (size_t i = lane + kLaneStep; i < count; i += kLaneStep) chain = combine(chain, value(i));
    hn::StoreU(chain, kTag, &chains[lane]);
  }
  return chains;
}

template <class Value>
HWY_INLINE double OrderedSum(size_t count, Value value) {
  const auto c = Chains(count, value, [](Vector a, Vector b) HWY_ATTR { return hn::Add(a, b); });
  return ((c[0] + c[1]) + (c[2] + c[3])) + ((c[4] + c[5]) + (c[6] + c[7]));
}

// exp(x) for x <= 0, to 2 units in the last place; 0 below -700. Highway's own uses fused
// multiply-adds where there are any.
HWY_INLINE Vector PortableExp(Vector x) {
  const auto constant = [](double value) HWY_ATTR { return hn::Set(kTag, value); };
  const auto line = [](Vector a, Vector b, Vector t) HWY_ATTR { return hn::Add(a, hn::Mul(b, t)); };
  const Vector bounded = hn::Max(x, constant(-700));
  // Adding this leaves the whole power of two, plus the exponent's bias, in the low bits.
  const Vector shift = constant(0x1.8p52 + 1023);
  const Vector shifted = line(shift, bounded, constant(std::numbers::log2e));
  const Vector power = hn::Sub(shifted, shift);
  const Vector r = line(line(bounded, power, constant(-0x1.62e42feep-1)), power,
                        constant(-0x1.a39ef35793c76p-33));
  // Taylor's series to r^13, by Estrin's scheme for a short chain of dependencies.
  const Vector r2 = hn::Mul(r, r);
  const Vector r4 = hn::Mul(r2, r2);
  const auto pair = [&](double factorial, double next) HWY_ATTR {
    return line(constant(1 / factorial), constant(1 / (factorial * next)), r);
  };
  const Vector low =
      line(line(pair(1, 1), pair(2, 3), r2), line(pair(24, 5), pair(720, 7), r2), r4);
  const Vector high = line(line(pair(40320, 9), pair(3628800, 11), r2), pair(479001600, 13), r4);
  const hn::RebindToUnsigned<Tag> bits;
  const Vector scale = hn::BitCast(kTag, hn::ShiftLeft<52>(hn::BitCast(bits, shifted)));
  return hn::IfThenZeroElse(hn::Lt(x, bounded), hn::Mul(line(low, high, hn::Mul(r4, r4)), scale));
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
