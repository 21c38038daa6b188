#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace granular {

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kLargest = std::numeric_limits<double>::max();

constexpr double Square(double x) { return x * x; }
constexpr double ClampFinite(double x) { return std::clamp(x, -kLargest, kLargest); }

struct Range {
  double low = -kLargest;
  double high = kLargest;

  double Clamp(double x) const { return std::min(std::max(x, low), high); }
  bool Contains(double x) const { return low <= x && x <= high; }

  // Halves first, here and in Scaling, so that values near the largest double do not overflow.
  double Middle() const { return low / 2 + high / 2; }
  double HalfWidth() const { return high / 2 - low / 2; }

  // Wider on each side by this share of its width.
  Range Widened(double share) const {
    const double margin = 2 * share * HalfWidth();
    return {ClampFinite(low - margin), ClampFinite(high + margin)};
  }
  bool operator==(const Range&) const = default;
};

// z = (x - offset) / scale
struct Scaling {
  double offset = 0;
  double scale = 1;

  double Apply(double x) const { return (x / 2 - offset / 2) / scale * 2; }
  double Undo(double z) const { return ClampFinite((offset / 2 + z / 2 * scale) * 2); }
  Range Apply(Range x) const { return {Apply(x.low), Apply(x.high)}; }
};

// NaN is left out, here and below. With no value, low is above high.
Range Extent(std::span<const double> values);

// Maps a range to [-1, 1], and a single value to 0.
Scaling UnitScaling(Range range);

// The mean and the standard deviation (divisor n; 1 for a constant).
Scaling StandardScaling(std::span<const double> values);

std::vector<double> Sorted(std::span<const double> values);

// The value that this share of a sorted, non-empty list lies below.
double Quantile(std::span<const double> sorted, double share);

// In nats. The floor keeps one sure mistake from making a mean infinite.
inline double LogLoss(double probability) { return -std::log(std::max(probability, 1e-15)); }

// This many indices at even steps of the running weight, so that a heavy one comes often.
std::vector<int> DrawByWeight(std::span<const double> weights, int count);

void ScaleToMeanOne(std::span<double> weights);

// Turns logarithms into shares that sum to 1.
void Softmax(std::span<double> values);

class WeightedMean {
 public:
  void Add(double value, double weight) {
    sum_ += value * weight;
    weight_ += weight;
  }
  double value() const { return weight_ > 0 ? sum_ / weight_ : 0; }
  double weight() const { return weight_; }

 private:
  double sum_ = 0;
  double weight_ = 0;
};

}  // namespace granular
