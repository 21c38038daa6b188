#include "core/base/cancel.h"

#include <gtest/gtest.h>

#include "core/model/format.h"
#include "support.h"

namespace granular::test {
namespace {

struct Cancelled {};

// While it lives, the poll of this number throws.
struct CancelAt {
  explicit CancelAt(int64_t poll) {
    polls = 0;
    fatal_poll = poll;
    cancel_hook = [] {
      if (++polls == fatal_poll) throw Cancelled();
    };
  }
  ~CancelAt() { cancel_hook = nullptr; }

  static inline int64_t polls = 0;
  static inline int64_t fatal_poll = 0;
};

// A cancel at any stage comes out as it was thrown, and leaves nothing behind for the next fit.
void ExpectCancellable(bool labels, const char* options) {
  const Dataset data =
      Generate({"a", "b", labels ? "y:text" : "y"}, 150, [&](Random& random) -> Record {
        const double a = random.Normal();
        return {a, random.Normal(), labels ? Value(a * a > 1 ? "far" : "near") : Value(a * a)};
      });
  const auto fit = [&] { return ModelToJson(FitModel(data, options)); };
  const std::string model = fit();
  int64_t polls = 0;
  {
    const CancelAt never(0);
    fit();
    polls = CancelAt::polls;
  }
  ASSERT_GT(polls, Count(data.records));
  for (int64_t step = 1; step <= polls; step *= 3) {
    for (const int64_t poll : {step, polls + 1 - step}) {
      const CancelAt cancel(poll);
      EXPECT_THROW(fit(), Cancelled) << "poll " << poll << " of " << polls;
    }
  }
  EXPECT_EQ(fit(), model);
}

TEST(Cancel, StopsARegressor) { ExpectCancellable(false, R"({"max_rules": 2, "sample": 60})"); }
TEST(Cancel, StopsAClassifier) { ExpectCancellable(true, R"({"max_rules": 2})"); }
TEST(Cancel, StopsThePublishedMethod) { ExpectCancellable(false, R"({"published": true})"); }
TEST(Cancel, StopsIntervals) { ExpectCancellable(false, R"({"max_rules": 1, "coverage": 0.9})"); }
TEST(Cancel, StopsAPublishedType2Method) {
  ExpectCancellable(false, R"({"published": true, "method": "it2_justifiable", "iterations": 2})");
}

}  // namespace
}  // namespace granular::test
