#include "core/evolve/alarm.h"

#include <bit>
#include <numeric>

#include "core/base/grid.h"

namespace granular {
namespace {

// Before this, the model that a row is compared with says little about later ones.
constexpr int64_t kFirstSample = 64;
constexpr int64_t kRowsSampledInFull = 2048;

// No stream alerts below these, however tight its rows: in radii, and in standard deviations.
constexpr double kLeastRareDistance = 2;
constexpr double kLeastRareDeviation = 5;

// A bin is the exponent and the first three bits of a double, so no logarithm is needed.
constexpr int kBinShift = 49;
constexpr int64_t kFirstBin = std::bit_cast<int64_t>(1.0 / 32) >> kBinShift;

double LowEdge(int bin) { return std::bit_cast<double>((kFirstBin + bin) << kBinShift); }

int BinOf(double value) {
  const int64_t bin = (std::bit_cast<int64_t>(value) >> kBinShift) - kFirstBin;
  return static_cast<int>(std::clamp<int64_t>(bin, 0, Gauge::kBins - 1));
}

double BinnedQuantile(std::span<const int> counts, double share) {
  double rest = share * std::reduce(counts.begin(), counts.end());
  int bin = 0;
  for (; bin + 1 < Count(counts) && rest > counts[bin]; ++bin) rest -= counts[bin];
  return LowEdge(bin) + (LowEdge(bin + 1) - LowEdge(bin)) * rest / std::max(counts[bin], 1);
}

}  // namespace

void Gauge::Observe(double value) { ++counts[BinOf(value)]; }

// The tail is extrapolated from the bulk, so that a stream's anomalies do not raise its bar. A
// tail that runs on without a gap does, step by step: that is the shape of healthy data. The
// factors put the bar near 5.5 sigmas for 1 to 50 normal inputs.
void Gauge::Calibrate(double least_rare) {
  constexpr int kValuesToJudgeTheTail = 500;
  const int total = std::reduce(counts.begin(), counts.end());
  const double median = BinnedQuantile(counts, 0.5);
  usual = BinnedQuantile(counts, 0.9);
  rare = std::max({least_rare, median + 4.5 * (usual - median), 1.25 * usual});
  for (int step = 0; step < 3; ++step) {
    const double tail = BinnedQuantile(std::span(counts).first(BinOf(rare) + 1), 0.99) - usual;
    // The tail is about as long as the step from the median in a normal law, and longer in others.
    const double heaviness =
        total < kValuesToJudgeTheTail ? 0 : std::clamp(tail / (usual - median) - 1.3, 0.0, 2.0);
    rare = std::max(rare, usual + tail * (3.3 + 3 * heaviness));
  }
  rare *= 1 + 15 / (total + 32.0);
  if (total < kMostValues) return;
  for (int& count : counts) count /= 2;
}

double Gauge::Score(double value) const {
  return value <= usual ? value / usual : 1 + 2 * (value - usual) / (rare - usual);
}

bool Alarm::Samples(int64_t rows) {
  // One row in 16, by the golden ratio: every 16th row could be from the same machine.
  constexpr uint64_t kGoldenStep = 0x9e3779b97f4a7c15;
  return rows >= kFirstSample &&
         (rows < kRowsSampledInFull || static_cast<uint64_t>(rows) * kGoldenStep >> 60 == 0);
}

void Alarm::Observe(const Strangeness& strangeness) {
  distance.Observe(strangeness.distance);
  deviation.Observe(strangeness.deviation);
}

void Alarm::CalibrateIfDue(int64_t rows) {
  const int64_t period = rows <= kRowsSampledInFull ? 64 : 512;
  if (rows < kWarmUpRows || rows % period != 0) return;
  distance.Calibrate(kLeastRareDistance);
  deviation.Calibrate(kLeastRareDeviation);
}

std::optional<double> Alarm::Score(const Strangeness& strangeness, int64_t rows) const {
  if (rows < kWarmUpRows) return std::nullopt;
  double far = distance.Score(strangeness.distance);
  // The rows of a small cluster are far from most others. They rank high, but stay below 3.
  if (strangeness.is_at_home && far > 2) far = kRareScore - 1 / (far - 1);
  return std::max(far, deviation.Score(strangeness.deviation));
}

}  // namespace granular
