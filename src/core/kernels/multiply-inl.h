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

// A block of up to four rows by one or two vectors, held in registers.
template <size_t kRows, bool kWide, class D, class T>
HWY_INLINE void MultiplyBlock(D d, const Product<T>& p, size_t row, size_t column) {
  const size_t lanes = hn::Lanes(d);
  auto left0 = hn::Zero(d), left1 = left0, left2 = left0, left3 = left0;
  auto right0 = left0, right1 = left0, right2 = left0, right3 = left0;
  const T* a = p.a + row * p.a_row_step;
  const T* b = p.b + column;
  for (size_t k = 0; k < p.inner; ++k, a += p.a_inner_step, b += p.columns) {
    const auto b_left = hn::LoadU(d, b);
    const auto b_right = kWide ? hn::LoadU(d, b + lanes) : b_left;
    const auto add = [&](size_t i, auto& left, auto& right) HWY_ATTR {
      if (i >= kRows) return;
      const auto factor = hn::Set(d, a[i * p.a_row_step]);
      left = hn::MulAdd(factor, b_left, left);
      if (kWide) right = hn::MulAdd(factor, b_right, right);
    };
    add(0, left0, right0);
    add(1, left1, right1);
    add(2, left2, right2);
    add(3, left3, right3);
  }
  const auto store = [&](size_t i, auto left, auto right) HWY_ATTR {
    if (i >= kRows) return;
    T* c = p.c + (row + i) * p.columns + column;
    hn::StoreU(p.accumulate ? hn::Add(left, hn::LoadU(d, c)) : left, d, c);
    if (!kWide) return;
    hn::StoreU(p.accumulate ? hn::Add(right, hn::LoadU(d, c + lanes)) : right, d, c + lanes);
  };
  store(0, left0, right0);
  store(1, left1, right1);
  store(2, left2, right2);
  store(3, left3, right3);
}

// Does as many strips of this width as fit, and returns the first column that is left.
template <bool kWide, class D, class T>
HWY_INLINE size_t MultiplyStrips(D d, const Product<T>& p, size_t column) {
  const size_t width = hn::Lanes(d) * (kWide ? 2 : 1);
  for (; column + width <= p.columns; column += width) {
    size_t row = 0;
    for (; row + 4 <= p.rows; row += 4) MultiplyBlock<4, kWide>(d, p, row, column);
    for (; row + 2 <= p.rows; row += 2) MultiplyBlock<2, kWide>(d, p, row, column);
    if (row < p.rows) MultiplyBlock<1, kWide>(d, p, row, column);
  }
  return column;
}

template <class T>
HWY_NOINLINE void Multiply(const Product<T> p) {
  const hn::ScalableTag<T> full;
  size_t column = MultiplyStrips<true>(full, p, 0);
  column = MultiplyStrips<false>(full, p, column);
  MultiplyStrips<false>(hn::CappedTag<T, 8>(), p, column);
}

}  // namespace granular::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
