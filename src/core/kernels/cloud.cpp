#include "core/kernels/cloud.h"

#include <array>
#include <cmath>
#include <limits>

#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/cloud.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

// Nothing here uses a fused multiply-add or lets the vector width decide the order of a sum.
HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kCloudStep>;
using Vector = hn::Vec<Tag>;
constexpr Tag kTag;
constexpr float kFar = std::numeric_limits<float>::infinity();

void CloudDistances(const Cloud& cloud, const float* z, float* out) {
  const size_t dimensions = cloud.dimensions();
  const size_t count = cloud.padded_size();
  const Vector size = hn::Set(kTag, static_cast<float>(cloud.size()));
  const Vector places = hn::Iota(kTag, 0);
  for (size_t i = 0; i < count; i += hn::Lanes(kTag)) {
    const float* block = cloud.data() + (i - i % kCloudStep) * dimensions + i % kCloudStep;
    Vector sum = hn::Zero(kTag);
    for (size_t j = 0; j < dimensions; ++j) {
      if (std::isnan(z[j])) continue;
      const Vector gap = hn::Sub(hn::Set(kTag, z[j]), hn::Load(kTag, block + j * kCloudStep));
      sum = hn::Add(sum, hn::Mul(gap, gap));
    }
    const auto is_point = hn::Lt(hn::Add(places, hn::Set(kTag, static_cast<float>(i))), size);
    hn::StoreU(hn::IfThenElse(is_point, sum, hn::Set(kTag, kFar)), kTag, out + i);
  }
}

int LeastOf(const float* values, size_t count) {
  const size_t lanes = hn::Lanes(kTag);
  Vector least = hn::Set(kTag, kFar);
  Vector place = hn::Iota(kTag, 0);
  Vector best = place;
  for (size_t i = 0; i < count; i += lanes) {
    const Vector value = hn::LoadU(kTag, values + i);
    best = hn::IfThenElse(hn::Lt(value, least), place, best);
    least = hn::Min(least, value);
    place = hn::Add(place, hn::Set(kTag, static_cast<float>(lanes)));
  }
  const auto is_least = hn::Eq(least, hn::MinOfLanes(kTag, least));
  return static_cast<int>(hn::GetLane(hn::MinOfLanes(kTag, hn::IfThenElse(is_least, best, place))));
}

float DensityBetween(const float* from_first, const float* from_second, float gap,
                     std::span<const float> weights, float bandwidth) {
  // By Apollonius's theorem, q to the midpoint is (q_first + q_second) / 2 - gap / 4.
  const Vector top = hn::Set(kTag, 1 + gap / (64 * bandwidth));
  const Vector slope = hn::Set(kTag, 1 / (32 * bandwidth));
  const Vector negligible = hn::Set(kTag, 0.25F);
  std::array<float, kCloudStep> chains;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (size_t lane = 0; lane < kCloudStep; lane += hn::Lanes(kTag)) {
    Vector sum = hn::Zero(kTag);
    for (size_t i = lane; i < weights.size(); i += kCloudStep) {
      const Vector both =
          hn::Add(hn::LoadU(kTag, from_first + i), hn::LoadU(kTag, from_second + i));
      Vector term = hn::Min(hn::Sub(top, hn::Mul(both, slope)), hn::Set(kTag, 1));
      term = hn::IfThenElseZero(hn::Gt(term, negligible), term);
      for (int squaring = 0; squaring < 4; ++squaring) term = hn::Mul(term, term);
      sum = hn::Add(sum, hn::Mul(term, hn::LoadU(kTag, weights.data() + i)));
    }
    hn::StoreU(sum, kTag, &chains[lane]);
  }
  const auto four = [&](int i) {
    return (chains[i] + chains[i + 4]) + (chains[i + 8] + chains[i + 12]);
  };
  return (four(0) + four(1)) + (four(2) + four(3));
}

}  // namespace
}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(CloudDistances);
HWY_EXPORT(LeastOf);
HWY_EXPORT(DensityBetween);

void SquaredDistances(const Cloud& cloud, const float* z, float* out) {
  HWY_DYNAMIC_DISPATCH(CloudDistances)(cloud, z, out);
}

int LeastOf(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(LeastOf)(values.data(), values.size());
}

float DensityBetween(const float* from_first, const float* from_second, float gap,
                     std::span<const float> weights, float bandwidth) {
  return HWY_DYNAMIC_DISPATCH(DensityBetween)(from_first, from_second, gap, weights, bandwidth);
}

}  // namespace granular
#endif
