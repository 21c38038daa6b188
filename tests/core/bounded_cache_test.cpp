#include "core/base/bounded_cache.h"

#include <gtest/gtest.h>

namespace granular::test {
namespace {

// The share of the lookups that find their key, when these keys come round in turn.
double ShareFound(BoundedCache<int>& cache, int first, int keys) {
  constexpr int kRounds = 20;
  int found = 0;
  for (int i = 0; i < kRounds * keys; ++i) {
    const int number = first + i % keys;
    const std::string key = std::to_string(number);
    if (const int* value = cache.Find(key)) {
      EXPECT_EQ(*value, number);
      ++found;
    } else {
      cache.Insert(key, number, 10 - key.size());
    }
    EXPECT_LE(cache.bytes(), 10000U);
  }
  return static_cast<double>(found) / (kRounds * keys);
}

TEST(BoundedCache, AFewKeysTooManyCostAFewMissesAndNewKeysTakeOver) {
  BoundedCache<int> cache(10000);
  EXPECT_DOUBLE_EQ(ShareFound(cache, 0, 1000), 0.95);
  EXPECT_GT(ShareFound(cache, 0, 1100), 0.7);
  EXPECT_GT(ShareFound(cache, 5000, 500), 0.85);
}

}  // namespace
}  // namespace granular::test
