#include "core/kernels/gram.h"

#include "core/base/cancel.h"
#include "core/kernels/aligned.h"
#include "core/kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/gram.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h has to come first.
#include "core/kernels/multiply-inl.h"

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

void AddProduct(const double* weighted, const double* plain, size_t rows, size_t size,
                size_t stride, double* sum) {
  Multiply<double>({weighted, 1, stride, plain, sum, size, rows, stride, true});
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granular {

HWY_EXPORT(AddProduct);

Matrix AugmentedGram(const Matrix& z, std::span<const double> y, std::span<const double> weights) {
  constexpr size_t kBlockRows = 64;
  const int size = z.columns() + 2;
  const size_t stride = RoundUp(size, kLaneStep);
  AlignedVector<double> plain(kBlockRows * stride);
  AlignedVector<double> weighted(plain.size());
  AlignedVector<double> sum(size * stride);
  for (size_t first = 0; first < weights.size(); first += kBlockRows) {
    PollCancel();
    const size_t rows = std::min(kBlockRows, weights.size() - first);
    for (size_t i = 0; i < rows; ++i) {
      double* row = &plain[i * stride];
      std::ranges::copy(z[static_cast<int>(first + i)], row);
      row[size - 2] = 1;
      row[size - 1] = y[first + i];
      for (int j = 0; j < size; ++j) weighted[i * stride + j] = weights[first + i] * row[j];
    }
    HWY_DYNAMIC_DISPATCH(AddProduct)(weighted.data(), plain.data(), rows, size, stride, sum.data());
  }
  Matrix gram(size, size);
  for (int i = 0; i < size; ++i) std::copy_n(&sum[i * stride], size, gram[i].begin());
  return gram;
}

}  // namespace granular
#endif
