#pragma once

#include <span>

#include "core/base/grid.h"
#include "core/kernels/aligned.h"

namespace granular {

// The kernels below work on lists padded to a multiple of this many values.
inline constexpr int kCloudStep = 16;

// A changing set of points in single precision, laid out like a Panel. Its kernels give the same
// bits on every processor.
class Cloud {
 public:
  explicit Cloud(int dimensions) : dimensions_(dimensions) {}

  int size() const { return size_; }
  int padded_size() const { return RoundUp(size_, kCloudStep); }
  int dimensions() const { return dimensions_; }
  const float* data() const { return values_.data(); }

  void Resize(int size) {
    size_ = size;
    values_.resize(static_cast<size_t>(padded_size()) * dimensions_);
  }

  // Those after it move down.
  void Erase(int point) {
    for (int j = 0; j < dimensions_; ++j) {
      for (int i = point; i + 1 < size_; ++i) (*this)(i, j) = (*this)(i + 1, j);
    }
    Resize(size_ - 1);
  }

  // Each block of kCloudStep points is stored whole, so that growing moves nothing.
  float& operator()(int point, int dimension) { return values_[At(point, dimension)]; }
  float operator()(int point, int dimension) const { return values_[At(point, dimension)]; }

 private:
  size_t At(size_t point, size_t dimension) const {
    return (point / kCloudStep * dimensions_ + dimension) * kCloudStep + point % kCloudStep;
  }

  int dimensions_;
  int size_ = 0;
  AlignedVector<float> values_;
};

// Sets padded_size() values of `out`: the squared distance from z to each point, then infinity.
// A dimension in which z is NaN is left out.
void SquaredDistances(const Cloud& cloud, const float* z, float* out);

// The first place of the least value of a padded list that is not empty.
int LeastOf(std::span<const float> values);

// The density halfway between two places, given the squared distances q from each to every point
// and `gap` between them: sum weight * (1 - q / (16 bandwidth))^16, which is all but a Gaussian.
// The lists are padded.
float DensityBetween(const float* from_first, const float* from_second, float gap,
                     std::span<const float> weights, float bandwidth);

}  // namespace granular
