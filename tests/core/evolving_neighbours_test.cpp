#include <gtest/gtest.h>

#include "core/kernels/neighbours.h"
#include "support.h"

namespace granular::test {
namespace {

// Small whole coordinates, so that distances are exact and often tie.
Cloud WholeCloud(int size, int dimensions, Random& random) {
  Cloud cloud(dimensions);
  cloud.Resize(size);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < dimensions; ++j) cloud(i, j) = static_cast<float>(random.Index(9));
  }
  return cloud;
}

void ExpectPlainOrder(const Cloud& cloud) {
  const Grid<float> pairs = PairDistances(cloud);
  const std::vector<Neighbours> neighbours = NeighboursOfEach(pairs);
  for (int i = 0; i < cloud.size(); i += 3) {
    std::vector<float> point(cloud.dimensions());
    for (int j = 0; j < Count(point); ++j) point[j] = cloud(i, j);
    std::vector<float> wanted(cloud.padded_size());
    SquaredDistances(cloud, point.data(), wanted.data());
    std::vector<int> order = OrderBy(cloud.size(), [&](int l) { return wanted[l]; });
    order.resize(order.size() + 4, -1);

    std::vector<float> distances(wanted.size());
    EXPECT_EQ(TwoNearest(cloud, point.data(), distances.data()), (std::array{order[0], order[1]}));
    EXPECT_EQ(distances, wanted);
    EXPECT_TRUE(std::ranges::equal(pairs[i], wanted));
    for (int n = 0; n <= cloud.size(); ++n) {
      ASSERT_EQ(NextNearest(wanted, n > 0 ? order[n - 1] : -1), order[n]);
    }
    std::erase(order, i);
    EXPECT_TRUE(std::ranges::equal(neighbours[i], std::span(order).first(4)));
  }
}

TEST(Neighbours, MatchPlainSortingOnEveryProcessor) {
  ForEachSimdTarget([] {
    Random random(1);
    for (const int size : {1, 2, 5, 16, 17, 50}) ExpectPlainOrder(WholeCloud(size, 3, random));
    ExpectPlainOrder(WholeCloud(kMostRankedPoints, 11, random));
  });
}

TEST(Neighbours, AnEmptyCloudHasNone) {
  const float point = 0;
  EXPECT_EQ(TwoNearest(Cloud(1), &point, nullptr), (std::array{-1, -1}));
  EXPECT_EQ(NextNearest({}), -1);
}

}  // namespace
}  // namespace granular::test
