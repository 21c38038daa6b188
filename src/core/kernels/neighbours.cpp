#include "core/kernels/neighbours.h"

#include <bit>
#include <cstdint>
#include <limits>

#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/neighbours.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include <hwy/highway.h>

// Nothing here uses a fused multiply-add or lets the vector width decide the order of a sum.
HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kCloudStep>;
using RankTag = hn::RebindToSigned<Tag>;
using Vector = hn::Vec<Tag>;
using Ranks = hn::Vec<RankTag>;
constexpr Tag kTag;
constexpr RankTag kRankTag;
constexpr float kFar = std::numeric_limits<float>::infinity();
constexpr int32_t kPlaceBits = kMostRankedPoints - 1;
constexpr auto kNoRank = std::bit_cast<int32_t>(kFar);

Ranks Each(int value) { return hn::Set(kRankTag, value); }
Ranks PlacesFrom(int first) { return hn::Add(hn::Iota(kRankTag, 0), Each(first)); }
int32_t Least(Ranks ranks) { return hn::GetLane(hn::MinOfLanes(kRankTag, ranks)); }
int PlaceOf(int32_t rank) { return rank < kNoRank ? rank & kPlaceBits : -1; }

// Floats that are not negative are in the order of their bits.
Ranks RanksOf(Vector distances, Ranks places) {
  return hn::Or(hn::AndNot(Each(kPlaceBits), hn::BitCast(kRankTag, distances)), places);
}

// Leaves the lesser in `kept`, and gives the greater.
Ranks KeepLesser(Ranks& kept, Ranks offered) {
  const Ranks greater = hn::Max(kept, offered);
  kept = hn::Min(kept, offered);
  return greater;
}

const float* ValuesAt(const Cloud& cloud, size_t point) {
  return cloud.data() + (point - point % kCloudStep) * cloud.dimensions() + point % kCloudStep;
}

Vector AddSquare(Vector sum, float from, Vector to) {
  const Vector gap = hn::Sub(hn::Set(kTag, from), to);
  return hn::Add(sum, hn::Mul(gap, gap));
}

Vector Padded(Vector distances, int first, int size) {
  const auto is_point = hn::RebindMask(kTag, hn::Lt(PlacesFrom(first), Each(size)));
  return hn::IfThenElse(is_point, distances, hn::Set(kTag, kFar));
}

std::array<int, 2> TwoNearest(const Cloud& cloud, const float* z, float* distances) {
  const int size = cloud.size();
  const int padded_size = cloud.padded_size();
  const size_t dimensions = cloud.dimensions();
  const int lanes = static_cast<int>(hn::Lanes(kTag));
  Ranks first = Each(kNoRank);
  Ranks second = first;
  const auto offer = [&](Vector sum, int i) HWY_ATTR {
    sum = Padded(sum, i, size);
    hn::StoreU(sum, kTag, distances + i);
    second = hn::Min(second, KeepLesser(first, RanksOf(sum, PlacesFrom(i))));
  };
  // Two sums at a time, as each addition waits for the one before it.
  for (int i = 0; i < padded_size; i += 2 * lanes) {
    const bool has_next = i + lanes < padded_size;
    const float* values = ValuesAt(cloud, i);
    const float* next_values = has_next ? ValuesAt(cloud, i + lanes) : values;
    Vector sum = hn::Zero(kTag);
    Vector next_sum = sum;
    for (size_t j = 0; j < dimensions; ++j) {
      sum = AddSquare(sum, z[j], hn::Load(kTag, values + j * kCloudStep));
      next_sum = AddSquare(next_sum, z[j], hn::Load(kTag, next_values + j * kCloudStep));
    }
    offer(sum, i);
    if (has_next) offer(next_sum, i + lanes);
  }
  const Ranks least = hn::MinOfLanes(kRankTag, first);
  return {PlaceOf(hn::GetLane(least)),
          PlaceOf(Least(hn::IfThenElse(hn::Eq(first, least), second, first)))};
}

int NextNearest(const float* distances, int count, int previous) {
  const Ranks passed = Each(
      previous < 0 ? -1 : (std::bit_cast<int32_t>(distances[previous]) & ~kPlaceBits) | previous);
  Ranks least = Each(kNoRank);
  for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(kTag))) {
    const Ranks ranks = RanksOf(hn::LoadU(kTag, distances + i), PlacesFrom(i));
    least = hn::Min(least, hn::IfThenElse(hn::Gt(ranks, passed), ranks, Each(kNoRank)));
  }
  return PlaceOf(Least(least));
}

// Four rows at a time, which lie side by side in one block of the cloud.
void FillPairs(const Cloud& cloud, Grid<float>& pairs) {
  const int size = cloud.size();
  const int padded_size = cloud.padded_size();
  const size_t values = static_cast<size_t>(cloud.dimensions()) * kCloudStep;
  for (int row = 0; row < size; row += 4) {
    const float* from = ValuesAt(cloud, row);
    for (int i = 0; i < padded_size; i += static_cast<int>(hn::Lanes(kTag))) {
      const float* block = ValuesAt(cloud, i);
      Vector first = Padded(hn::Zero(kTag), i, size);
      Vector second = first;
      Vector third = first;
      Vector fourth = first;
      for (size_t j = 0; j < values; j += kCloudStep) {
        const Vector to = hn::Load(kTag, block + j);
        first = AddSquare(first, from[j], to);
        second = AddSquare(second, from[j + 1], to);
        third = AddSquare(third, from[j + 2], to);
        fourth = AddSquare(fourth, from[j + 3], to);
      }
      hn::StoreU(first, kTag, &pairs[row][i]);
      if (row + 1 < size) hn::StoreU(second, kTag, &pairs[row + 1][i]);
      if (row + 2 < size) hn::StoreU(third, kTag, &pairs[row + 2][i]);
      if (row + 3 < size) hn::StoreU(fourth, kTag, &pairs[row + 3][i]);
    }
  }
}

// The distances are symmetric, so each lane goes down the column of one point.
void FindNeighbours(const Grid<float>& pairs, Neighbours* neighbours) {
  const int size = pairs.rows();
  const int lanes = static_cast<int>(hn::Lanes(kTag));
  for (int i = 0; i < size; i += lanes) {
    Ranks first = Each(kNoRank);
    Ranks second = first;
    Ranks third = first;
    Ranks fourth = first;
    for (int other = 0; other < size; ++other) {
      Ranks ranks = RanksOf(hn::LoadU(kTag, &pairs[other][i]), Each(other));
      ranks = hn::IfThenElse(hn::Eq(PlacesFrom(i), Each(other)), Each(kNoRank), ranks);
      fourth = hn::Min(fourth, KeepLesser(third, KeepLesser(second, KeepLesser(first, ranks))));
    }
    std::array<std::array<int32_t, kCloudStep>, 4> found{};
    hn::StoreU(first, kRankTag, found[0].data());
    hn::StoreU(second, kRankTag, found[1].data());
    hn::StoreU(third, kRankTag, found[2].data());
    hn::StoreU(fourth, kRankTag, found[3].data());
    for (int lane = 0; lane < std::min(lanes, size - i); ++lane) {
      for (int n = 0; n < Count(found); ++n) neighbours[i + lane][n] = PlaceOf(found[n][lane]);
    }
  }
}

}  // namespace
}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(TwoNearest);
HWY_EXPORT(NextNearest);
HWY_EXPORT(FillPairs);
HWY_EXPORT(FindNeighbours);

std::array<int, 2> TwoNearest(const Cloud& cloud, const float* z, float* distances) {
  return HWY_DYNAMIC_DISPATCH(TwoNearest)(cloud, z, distances);
}

int NextNearest(std::span<const float> distances, int previous) {
  return HWY_DYNAMIC_DISPATCH(NextNearest)(distances.data(), Count(distances), previous);
}

Grid<float> PairDistances(const Cloud& cloud) {
  Grid<float> pairs(cloud.size(), cloud.padded_size());
  HWY_DYNAMIC_DISPATCH(FillPairs)(cloud, pairs);
  return pairs;
}

std::vector<Neighbours> NeighboursOfEach(const Grid<float>& pairs) {
  std::vector<Neighbours> neighbours(pairs.rows());
  HWY_DYNAMIC_DISPATCH(FindNeighbours)(pairs, neighbours.data());
  return neighbours;
}

}  // namespace granular
#endif
