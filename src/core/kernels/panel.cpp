#include "core/kernels/panel.h"

#include <array>
#include <numbers>

#include "core/base/statistics.h"
#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/panel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

// Nothing here uses a fused multiply-add or lets the vector width decide the order of a sum.
HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kLaneStep>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;

// out = start + the sum over dimensions of term(offset into the panel, z of that dimension).
template <class Term>
HWY_INLINE void SumTerms(const Panel& shape, const double* start, const double* z, Panel& out,
                         Term term) {
  const size_t lanes = hn::Lanes(kTag);
  const size_t stride = shape.stride();
  const size_t dimensions = shape.dimensions();
  double* result = out.data();
  for (size_t i = 0; i < stride; i += lanes) {
    Vector sum = start != nullptr ? hn::Load(kTag, start + i) : hn::Zero(kTag);
    for (size_t j = 0; j < dimensions; ++j) {
      sum = hn::Add(sum, term(j * stride + i, hn::Set(kTag, z[j])));
    }
    hn::Store(sum, kTag, result + i);
  }
}

HWY_INLINE Vector ScaledSquare(const Panel& centers, const Panel& sharpness, size_t at, Vector z) {
  const Vector gap = hn::Sub(z, hn::Load(kTag, centers.data() + at));
  const Vector scaled = hn::Mul(gap, hn::Load(kTag, sharpness.data() + at));
  return hn::Mul(scaled, scaled);
}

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

void SquaredDistances(const Panel& points, const double* z, Panel& out) {
  SumTerms(points, nullptr, z, out, [&](size_t at, Vector value) HWY_ATTR {
    const Vector gap = hn::Sub(value, hn::Load(kTag, points.data() + at));
    return hn::Mul(gap, gap);
  });
}

void QuarticDistances(const Panel& centers, const Panel& sharpness, const double* z, Panel& out) {
  SumTerms(centers, nullptr, z, out, [&](size_t at, Vector value) HWY_ATTR {
    const Vector square = ScaledSquare(centers, sharpness, at, value);
    return hn::Mul(square, square);
  });
}

void LogFirings(const Panel& centers, const Panel& sharpness, const Panel& log_weights,
                const double* z, Panel& out) {
  SumTerms(centers, log_weights.data(), z, out, [&](size_t at, Vector value) HWY_ATTR {
    return hn::Mul(ScaledSquare(centers, sharpness, at, value), hn::Set(kTag, -0.5));
  });
}

void LineValues(const Panel& slopes, const Panel& intercepts, const double* z, Panel& out) {
  SumTerms(slopes, intercepts.data(), z, out, [&](size_t at, Vector value) HWY_ATTR {
    return hn::Mul(hn::Load(kTag, slopes.data() + at), value);
  });
}

void SharesFromLogs(Panel& values) {
  const size_t lanes = hn::Lanes(kTag);
  const size_t count = values.stride();
  double* data = values.data();
  Vector top = hn::Load(kTag, data);
  for (size_t i = lanes; i < count; i += lanes) top = hn::Max(top, hn::Load(kTag, data + i));
  top = hn::MaxOfLanes(kTag, top);
  const double total = OrderedSum(count, [&](size_t i) HWY_ATTR {
    const Vector weight = PortableExp(hn::Sub(hn::Load(kTag, data + i), top));
    hn::Store(weight, kTag, data + i);
    return weight;
  });
  const Vector inverse = hn::Set(kTag, 1 / total);
  for (size_t i = 0; i < count; i += lanes) {
    hn::Store(hn::Mul(hn::Load(kTag, data + i), inverse), kTag, data + i);
  }
}

Attraction Attract(const Panel& squared_distances, const Panel& masses, double softening) {
  Vector nearest = hn::Set(kTag, kInfinity);
  const double pull = OrderedSum(masses.stride(), [&](size_t i) HWY_ATTR {
    const Vector distance = hn::Load(kTag, squared_distances.data() + i);
    const Vector mass = hn::Load(kTag, masses.data() + i);
    nearest = hn::IfThenElse(hn::Gt(mass, hn::Zero(kTag)), hn::Min(nearest, distance), nearest);
    return hn::Div(mass,
                   hn::Max(hn::Add(distance, hn::Set(kTag, softening)), hn::Set(kTag, 1e-24)));
  });
  return {hn::GetLane(hn::MinOfLanes(kTag, nearest)), pull};
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(SquaredDistances);
HWY_EXPORT(QuarticDistances);
HWY_EXPORT(LogFirings);
HWY_EXPORT(LineValues);
HWY_EXPORT(SharesFromLogs);
HWY_EXPORT(Attract);

void SquaredDistances(const Panel& points, const double* z, Panel& out) {
  HWY_DYNAMIC_DISPATCH(SquaredDistances)(points, z, out);
}

void QuarticDistances(const Panel& centers, const Panel& sharpness, const double* z, Panel& out) {
  HWY_DYNAMIC_DISPATCH(QuarticDistances)(centers, sharpness, z, out);
}

void LogFirings(const Panel& centers, const Panel& sharpness, const Panel& log_weights,
                const double* z, Panel& out) {
  HWY_DYNAMIC_DISPATCH(LogFirings)(centers, sharpness, log_weights, z, out);
}

void LineValues(const Panel& slopes, const Panel& intercepts, const double* z, Panel& out) {
  HWY_DYNAMIC_DISPATCH(LineValues)(slopes, intercepts, z, out);
}

void SharesFromLogs(Panel& values) { HWY_DYNAMIC_DISPATCH(SharesFromLogs)(values); }

Attraction Attract(const Panel& squared_distances, const Panel& masses, double softening) {
  return HWY_DYNAMIC_DISPATCH(Attract)(squared_distances, masses, softening);
}

}  // namespace granular
#endif
