#include "core/kernels/panel.h"

#include "core/base/statistics.h"
#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/panel.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

#include "core/kernels/portable-inl.h"

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

// out = start + factor * the sum over dimensions of term(offset into the panel, z of that
// dimension). The factor is a power of two or its negative, so it rounds nothing.
template <class Term>
HWY_INLINE void SumTerms(const Panel& shape, const double* start, const double* z, Panel& out,
                         Term term, double factor = 1) {
  const size_t lanes = hn::Lanes(kTag);
  const size_t stride = shape.stride();
  const size_t dimensions = shape.dimensions();
  double* result = out.data();
  const auto begin = [&](size_t i) HWY_ATTR {
    const Vector first = start != nullptr ? hn::Load(kTag, start + i) : hn::Zero(kTag);
    return factor != 1 ? hn::Mul(first, hn::Set(kTag, 1 / factor)) : first;
  };
  const auto end = [&](Vector sum, size_t i) HWY_ATTR {
    hn::Store(factor != 1 ? hn::Mul(sum, hn::Set(kTag, factor)) : sum, kTag, result + i);
  };
  size_t i = 0;
  // Four sums at once, since each addition has to wait for the one before it.
  for (; i + 4 * lanes <= stride; i += 4 * lanes) {
    Vector a = begin(i);
    Vector b = begin(i + lanes);
    Vector c = begin(i + 2 * lanes);
    Vector d = begin(i + 3 * lanes);
    for (size_t j = 0, at = i; j < dimensions; ++j, at += stride) {
      const Vector value = hn::Set(kTag, z[j]);
      a = hn::Add(a, term(at, value));
      b = hn::Add(b, term(at + lanes, value));
      c = hn::Add(c, term(at + 2 * lanes, value));
      d = hn::Add(d, term(at + 3 * lanes, value));
    }
    end(a, i);
    end(b, i + lanes);
    end(c, i + 2 * lanes);
    end(d, i + 3 * lanes);
  }
  for (; i < stride; i += lanes) {
    Vector sum = begin(i);
    for (size_t j = 0, at = i; j < dimensions; ++j, at += stride) {
      sum = hn::Add(sum, term(at, hn::Set(kTag, z[j])));
    }
    end(sum, i);
  }
}

HWY_INLINE Vector ScaledSquare(const Panel& centers, const Panel& sharpness, size_t at, Vector z) {
  const Vector gap = hn::Sub(z, hn::Load(kTag, centers.data() + at));
  const Vector scaled = hn::Mul(gap, hn::Load(kTag, sharpness.data() + at));
  return hn::Mul(scaled, scaled);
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
  const auto square = [&](size_t at, Vector value)
                          HWY_ATTR { return ScaledSquare(centers, sharpness, at, value); };
  SumTerms(centers, log_weights.data(), z, out, square, -0.5);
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
