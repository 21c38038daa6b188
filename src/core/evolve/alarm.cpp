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

double ScoreBetween(double value, double usual, double rare) {
  return value <= usual ? value / usual : 1 + 2 * (value - usual) / (rare - usual);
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

double Gauge::Score(double value) const { return ScoreBetween(value, usual, rare); }

void Tails::Observe(std::span<const Departure> far) {
  // Faults lie mostly beyond this, and must not make a tail look long.
  constexpr double kWild = 6;
  if (rows == kMostRows) {
    rows /= 2;
    for (int& count : counts) count /= 2;
  }
  ++rows;
  // One step along correlated inputs says little about each of them.
  if (far.size() > 3) return;
  for (const Departure& departure : far) {
    if (departure.deviation >= kWild) continue;
    if (departure.input >= Count(counts)) counts.resize(departure.input + 1);
    ++counts[departure.input];
  }
}

// An exponential input has 0.7% of its rows in the count, and a log-normal one over 1%.
bool Tails::IsLong(int input) const { return CountOf(input) > 1 + 0.002 * rows; }

double Tails::Bar(int input, double common_bar) const {
  constexpr double kShortTail = 0.0015;  // of the rows
  constexpr double kHighestBarOfShortTail = 7;
  constexpr double kHighestBarOfLongTail = 25;
  constexpr double kRowsOfDoubt = 100;
  // It takes 500 rows without a far one to show that a tail is short, unless it is plain which
  // one or two inputs have raised the common bar.
  const auto long_tails =
      std::ranges::count_if(Indices(Count(counts)), [&](int j) { return IsLong(j); });
  const bool is_blameless = long_tails >= 1 && long_tails <= 2 && !IsLong(input) &&
                            3 * CountOf(input) < std::ranges::max(counts);
  if (is_blameless || CountOf(input) + 0.75 < kShortTail * rows) {
    return std::min(common_bar, kHighestBarOfShortTail);
  }
  // Of a power law, about 1 row in 2,000 lies beyond this.
  const double bar = Strangeness::kFar + 3000 * (CountOf(input) - 1) / (rows + kRowsOfDoubt);
  return std::max(common_bar, std::min(bar, kHighestBarOfLongTail));
}

bool Alarm::Samples(int64_t rows) {
  // One row in 16, by the golden ratio: every 16th row could be from the same machine.
  constexpr uint64_t kGoldenStep = 0x9e3779b97f4a7c15;
  return rows >= kFirstSample &&
         (rows < kRowsSampledInFull || static_cast<uint64_t>(rows) * kGoldenStep >> 60 == 0);
}

void Alarm::Observe(const Strangeness& strangeness) {
  distance.Observe(strangeness.distance);
  deviation.Observe(strangeness.widest.deviation);
  tails.Observe(strangeness.far);
}

void Alarm::CalibrateIfDue(int64_t rows) {
  const int64_t period = rows <= kRowsSampledInFull ? 64 : 512;
  if (rows < kWarmUpRows || rows % period != 0) return;
  distance.Calibrate(kLeastRareDistance);
  deviation.Calibrate(kLeastRareDeviation);
}

std::optional<Alarm::Verdict> Alarm::Judge(const Strangeness& strangeness, int64_t rows) const {
  if (rows < kWarmUpRows) return std::nullopt;
  const Departure& widest = strangeness.widest;
  Verdict verdict{deviation.Score(std::min(widest.deviation, Strangeness::kFar)), widest};
  for (const Departure& departure : strangeness.far) {
    const double bar = tails.Bar(departure.input, deviation.rare);
    const double usual =
        bar < deviation.rare ? std::min(deviation.usual, Strangeness::kFar) : deviation.usual;
    const double score = ScoreBetween(departure.deviation, usual, bar);
    if (score > verdict.score) verdict = {score, departure};
  }
  const double far = distance.Score(strangeness.distance);
  const bool is_at_home =
      strangeness.is_at_home || (strangeness.is_at_home_otherwise && tails.IsLong(widest.input));
  // The rows of a small cluster are far from most others. They rank high, but raise no alert.
  const double remote = std::max(far, strangeness.distance / distance.usual);
  const double capped = remote <= 2 ? remote : kRareScore - 1 / (remote - 1);
  verdict.score = std::max({verdict.score, capped, is_at_home ? 0 : far});
  return verdict;
}

}  // namespace granular
