// Compiled once for each SIMD target, hence Highway's toggle in place of an include guard.
#if defined(GRANULAR_KERNELS_MULTIPLY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GRANULAR_KERNELS_MULTIPLY_INL_H
#undef GRANULAR_KERNELS_MULTIPLY_INL_H
#else
#define GRANULAR_KERNELS_MULTIPLY_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granular::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// c (+)= a b, for the small matrices of one batch. Eigen fixes its vector width when it is
// compiled, and loses a factor of three here. Rows of b and c are contiguous and a multiple of 8
// long.
template <class T>
struct Product {
  const T* a;
  size_t a_row_step;
  size_t a_inner_step;
  const T* b;
  T* c;
  size_t rows;
  size_t inner;
  size_t columns;
  bool accumulate;
};

// A block of up to eight vectors, held in registers: fewer would leave the processor waiting for
// each sum. A wide block has two vectors in each row.
template <size_t kRows, bool kWide, class D, class T>
HWY_INLINE void MultiplyBlock(D d, const Product<T>& p, size_t row, size_t column) {
  constexpr size_t kPerRow = kWide ? 2 : 1;
  const size_t lanes = hn::Lanes(d);
  // Vectors of some processors cannot be put in an array.
  auto sum0 = hn::Zero(d), sum1 = sum0, sum2 = sum0, sum3 = sum0;
  auto sum4 = sum0, sum5 = sum0, sum6 = sum0, sum7 = sum0;
  const auto for_each_sum = [&](auto visit) HWY_ATTR {
    size_t index = 0;
    const auto visit_all = [&](auto&... sums) HWY_ATTR {
      ((index < kRows * kPerRow ? visit(index / kPerRow, index % kPerRow, sums) : void(), ++index),
       ...);
    };
    visit_all(sum0, sum1, sum2, sum3, sum4, sum5, sum6, sum7);
  };
  const T* a = p.a + row * p.a_row_step;
  const T* b = p.b + column;
  for (size_t k = 0; k < p.inner; ++k, a += p.a_inner_step, b += p.columns) {
    for_each_sum([&](size_t i, size_t side, auto& sum) HWY_ATTR {
      sum = hn::MulAdd(hn::Set(d, a[i * p.a_row_step]), hn::LoadU(d, b + side * lanes), sum);
    });
  }
  for_each_sum([&](size_t i, size_t side, auto& sum) HWY_ATTR {
    T* c = p.c + (row + i) * p.columns + column + side * lanes;
    hn::StoreU(p.accumulate ? hn::Add(sum, hn::LoadU(d, c)) : sum, d, c);
  });
}

// Does as many strips of this width as fit, and returns the first column that is left.
template <bool kWide, class D, class T>
HWY_INLINE size_t MultiplyStrips(D d, const Product<T>& p, size_t column) {
  const size_t width = hn::Lanes(d) * (kWide ? 2 : 1);
  for (; column + width <= p.columns; column += width) {
    size_t row = 0;
    if constexpr (!kWide) {
      for (; row + 8 <= p.rows; row += 8) MultiplyBlock<8, kWide>(d, p, row, column);
    }
    for (; row + 4 <= p.rows; row += 4) MultiplyBlock<4, kWide>(d, p, row, column);
    for (; row + 2 <= p.rows; row += 2) MultiplyBlock<2, kWide>(d, p, row, column);
    if (row < p.rows) MultiplyBlock<1, kWide>(d, p, row, column);
  }
  return column;
}

template <class T>
HWY_NOINLINE HWY_FLATTEN void Multiply(const Product<T> p) {
  const hn::ScalableTag<T> full;
  size_t column = MultiplyStrips<true>(full, p, 0);
  column = MultiplyStrips<false>(full, p, column);
  MultiplyStrips<false>(hn::CappedTag<T, 8>(), p, column);
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
