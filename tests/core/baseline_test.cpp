// With GRANULAR_BASELINE set, every test runs as on a processor that has no optional instructions.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdlib>

namespace granular {
namespace {

bool HoldToBaseline() {
  if (std::getenv("GRANULAR_BASELINE") == nullptr) return false;
  hwy::DisableTargets(~static_cast<int64_t>(HWY_STATIC_TARGET));
  return true;
}

const bool kIsHeld = HoldToBaseline();

TEST(Baseline, IsAllThatRunsWhenAskedFor) {
  if (!kIsHeld) GTEST_SKIP();
  EXPECT_EQ(hwy::SupportedTargets(), HWY_STATIC_TARGET);
}

// The tests are compiled with the library's flags.
TEST(Baseline, NeedsNothingOfTheBuildersProcessor) {
#if defined(__SSE3__) || defined(__ARM_FEATURE_SVE)
  FAIL() << "the flags choose instructions that some processors lack";
#endif
  EXPECT_NE(hwy::SupportedTargets() & HWY_STATIC_TARGET, 0);
}

}  // namespace
}  // namespace granular
