#include "core/model/widths.h"

#include "core/fuzzy/transfer.h"

namespace granular {
namespace {

constexpr double kMostLogTrend = 5;
// In standard deviations of the target for each one of the inputs. It is added and not multiplied,
// because how far a trend carries on has nothing to do with how noisy it is.
constexpr double kGrowth = 0.5;

}  // namespace

double Widths::Trend(std::span<const double> z, double estimate) const {
  double sum = 0;
  for (size_t j = 0; j < slopes.size(); ++j) {
    const double v = TrendInput(j < z.size() ? z[j] : estimate);
    sum += slopes[j] * v + bends[j] * std::abs(v);
  }
  return std::exp(std::clamp(sum, -kMostLogTrend, kMostLogTrend));
}

double Widths::Outside(std::span<const double> unclamped) const {
  double squares = 0;
  for (size_t j = 0; j < seen.size(); ++j) {
    if (seen[j].Contains(unclamped[j])) continue;
    // In a heavy tail, the next record is many standard deviations past the last.
    const double unit = std::max(seen[j].HalfWidth() / 3, 1.0);
    squares += Square((unclamped[j] - seen[j].Clamp(unclamped[j])) / unit);
  }
  return std::sqrt(squares);
}

Range Widths::Offsets(Type2Inference& rules, std::span<const double> z, double estimate,
                      double outside) const {
  rules.Fire(z);
  const Range ends = rules.Output(z);
  const double trend = Trend(z, estimate);
  const double between = usual_distance ? std::max(rules.Distance() - *usual_distance, 0.0) : 0;
  const double away = kGrowth * (outside + between);
  return {trend * ends.low - away, trend * ends.high + away};
}

void Transfer(Archive& archive, Widths& widths) {
  TransferNumbers(archive, "slopes", widths.slopes, -kMaxMagnitude);
  TransferNumbers(archive, "bends", widths.bends, -kMaxMagnitude);
  archive.Require(widths.bends.size() == widths.slopes.size(), "bends",
                  "must have an entry for each slope");
  archive.Optional("seen", widths.seen);
  for (const Range seen : widths.seen) {
    archive.Require(std::max(-seen.low, seen.high) <= kMaxMagnitude, "seen",
                    "must be within 1e50 of zero");
  }
  archive.Field("usual_distance", widths.usual_distance);
  archive.Require(widths.usual_distance.value_or(0) >= 0, "usual_distance", "must not be negative");
  TransferNumbers(archive, "doubts", widths.doubts, 0);
}

}  // namespace granular
