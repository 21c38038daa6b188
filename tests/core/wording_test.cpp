#include "core/present/wording.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/base/rounding.h"
#include "core/base/spelling.h"
#include "support.h"

namespace granular::test {
namespace {

constexpr double kLeapDay2024 = 19782 * kSecondsPerDay;

TEST(Rounding, GivesTheDoubleThatTheShortTextIsReadAs) {
  EXPECT_EQ(RoundToPower(0.1 + 0.2, -1), 0.3);
  EXPECT_EQ(RoundToPower(-1234.5, 2), -1200);
  EXPECT_EQ(RoundToPower(996, 1), 1000);
  EXPECT_EQ(RoundToPower(0.7, 0), 1);
  EXPECT_EQ(RoundToPower(1.26e300, 299), 1.3e300);
  EXPECT_FALSE(std::signbit(RoundToPower(-0.2, 0)));
}

TEST(Rounding, WidensARangeToShortEnds) {
  EXPECT_EQ(RoundOutward({352.7, 538.1}, {}), (Range{350, 540}));
  EXPECT_EQ(RoundOutward({352.7, 538.1}, {352, 539}), (Range{352, 539}));
  EXPECT_EQ(RoundOutward({1e9 + 0.123, 1e9 + 0.456}, {}), (Range{1e9 + 0.12, 1e9 + 0.46}));
  EXPECT_EQ(RoundOutward({1.2345, 1.2345}, {}), (Range{1.2345, 1.2345}));
}

RC_GTEST_PROP(Rounding, ARoundedRangeHoldsTheRangeAndStaysInTheExtent, (uint64_t seed)) {
  Random random(seed);
  for (int round = 0; round < 40; ++round) {
    const double scale = std::pow(10.0, random.Index(600) - 305);
    const double offset = random.Index(2) * std::pow(10.0, random.Index(13));
    std::array<double, 4> ends{};
    for (double& end : ends) end = (offset + random.Normal()) * scale;
    std::ranges::sort(ends);
    const Range range{ends[1], ends[2]};
    const Range rounded = RoundOutward(range, {ends[0], ends[3]});
    RC_ASSERT(ends[0] <= rounded.low && rounded.low <= range.low);
    RC_ASSERT(range.high <= rounded.high && rounded.high <= ends[3]);
    RC_ASSERT(rounded.HalfWidth() <= 1.25 * range.HalfWidth());
  }
}

TEST(Wording, ValuesAreInTheirOwnUnits) {
  EXPECT_EQ(ValueText(0.1 + 0.2, Unit::kPlain), "0.3");
  EXPECT_EQ(ValueText(1e15 + 1, Unit::kPlain), "1000000000000001");
  EXPECT_EQ(ValueText(kLeapDay2024, Unit::kDate), "2024-02-29");
  EXPECT_EQ(ValueText(-kSecondsPerDay, Unit::kDate), "1969-12-31");
  EXPECT_EQ(ValueText(-719163 * kSecondsPerDay, Unit::kDate), "0001-12-31 BC");
  EXPECT_EQ(ValueText(kLeapDay2024 + 3660, Unit::kTimestamp), "2024-02-29 01:01");
  EXPECT_EQ(ValueText(kLeapDay2024 + 3661, Unit::kTimestampUtc), "2024-02-29 01:01:01 UTC");
  EXPECT_EQ(ValueText(13.5 * 3600, Unit::kTime), "13:30");
  EXPECT_EQ(ValueText(2.5 * kSecondsPerDay, Unit::kInterval), "2 days 12:00");
  EXPECT_EQ(ValueText(-0.25, Unit::kInterval), "-0.25 seconds");
}

TEST(Wording, OutcomesHaveFewDigits) {
  EXPECT_EQ(EstimateText(31.27, {19, 47}, Unit::kPlain), "about 31 (19 to 47)");
  EXPECT_EQ(EstimateText(5, {5, 5}, Unit::kPlain), "5");
  EXPECT_EQ(ChangeText(1.94, Unit::kPlain), "+1.9");
  EXPECT_EQ(ChangeText(-0.1712, Unit::kPlain), "-0.17");
  EXPECT_EQ(ChangeText(-3 * kSecondsPerDay, Unit::kDate), "-3 days");
  EXPECT_EQ(FactorText(std::log(1.0312)), "x1.031");
  EXPECT_EQ(FactorText(std::log(23.4)), "x23");
}

TEST(Wording, ARareShareIsNeitherNoneNorAll) {
  EXPECT_EQ(PercentText(0.9412), "94%");
  EXPECT_EQ(PercentText(0.0001), "0.01%");
  EXPECT_EQ(PercentText(0.9991), "99.91%");
  EXPECT_EQ(PercentText(1), "100%");
}

TEST(Wording, LevelsAreQuotedOnlyWhereTheirEndIsUnclear) {
  using Levels = std::vector<std::string>;
  EXPECT_EQ(LevelsText(Levels{"gas"}, true), "not gas");
  EXPECT_EQ(LevelsText(Levels{"First", "Second"}, false), "one of First, Second");
  EXPECT_EQ(LevelsText(Levels{"", " a", "b, c"}, true), "none of '', ' a', 'b, c'");
}

TEST(Wording, NoFiniteNumberPrintsAsNanOrInfinity) {
  const std::array values = {-kLargest, -1e18, -1.0, 0.0, 5e-324, 1e-300, 59.9, 1e18, kLargest};
  for (int index = 0; index < Count(NamesOf(Unit())); ++index) {
    const auto unit = static_cast<Unit>(index);
    for (const double low : values) {
      for (const double high : values) {
        if (high < low) continue;
        const Range range = RoundOutward({low, high}, {});
        const std::string text = EstimateText(range.Middle(), range, unit) + " " +
                                 ChangeText(high, unit) + " " + FactorText(low);
        EXPECT_FALSE(text.find("nan") != text.npos || text.find("inf") != text.npos) << text;
      }
    }
  }
}

TEST(Spelling, APrefixEndsOnAWholeCharacter) {
  EXPECT_EQ(Prefix("a€b", 3), "a");
  EXPECT_EQ(Prefix("a€b", 4), "a€");
  EXPECT_EQ(Prefix("a€b", 9), "a€b");
}

}  // namespace
}  // namespace granular::test
