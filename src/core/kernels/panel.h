#pragma once

#include <span>

#include "core/base/grid.h"
#include "core/kernels/aligned.h"

namespace granular {

// Many items (rules, bodies) with a number for each dimension, laid out so that a vector holds one
// dimension of neighbouring items.
class Panel {
 public:
  Panel() = default;
  Panel(int items, int dimensions, double fill = 0)
      : items_(items),
        dimensions_(dimensions),
        stride_(RoundUp(items, kLaneStep)),
        values_(static_cast<size_t>(stride_) * dimensions, fill) {}

  // An item for each row.
  explicit Panel(const Matrix& rows) : Panel(rows.rows(), rows.columns()) {
    for (int item = 0; item < items_; ++item) {
      for (int j = 0; j < dimensions_; ++j) (*this)(item, j) = rows[item][j];
    }
  }

  int items() const { return items_; }
  int dimensions() const { return dimensions_; }
  size_t stride() const { return stride_; }
  double* data() { return values_.data(); }
  const double* data() const { return values_.data(); }
  double& operator()(int item, int dimension = 0) { return values_[dimension * stride_ + item]; }
  double operator()(int item, int dimension = 0) const {
    return values_[dimension * stride_ + item];
  }

  // The first dimension of every item.
  std::span<double> values() { return {data(), static_cast<size_t>(items_)}; }
  std::span<const double> values() const { return {data(), static_cast<size_t>(items_)}; }

 private:
  int items_ = 0;
  int dimensions_ = 0;
  size_t stride_ = 0;
  AlignedVector<double> values_;
};

// Each of these sets one value of `out` for each item, from a point z with one value for each
// dimension. They give the same bits on every processor.

// sum (z - point)^2
void SquaredDistances(const Panel& points, const double* z, Panel& out);

// sum ((z - center) * sharpness)^4
void QuarticDistances(const Panel& centers, const Panel& sharpness, const double* z, Panel& out);

// log_weight - 1/2 sum ((z - center) * sharpness)^2
void LogFirings(const Panel& centers, const Panel& sharpness, const Panel& log_weights,
                const double* z, Panel& out);

// intercept + sum slope * z
void LineValues(const Panel& slopes, const Panel& intercepts, const double* z, Panel& out);

// Turns logarithms into shares that sum to 1. The padding must be far below every item.
void SharesFromLogs(Panel& values);

struct Attraction {
  double nearest;  // the least squared distance
  double pull;     // sum mass / max(squared distance + softening, 1e-24)
};

// The padding must have no mass. Give a body an infinite distance to leave it out.
Attraction Attract(const Panel& squared_distances, const Panel& masses, double softening);

}  // namespace granular
