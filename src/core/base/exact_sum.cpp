#include "core/base/exact_sum.h"

#include <bit>

#include "core/base/grid.h"
#include "core/base/statistics.h"

namespace granular {
namespace {

constexpr int kDigitBits = 32;
constexpr int64_t kDigitMask = (int64_t{1} << kDigitBits) - 1;
constexpr int kFractionBits = 52;
constexpr int kLeastExponent = -1074;
constexpr int64_t kMostUncarried = int64_t{1} << 28;

}  // namespace

void ExactSum::Add(double value) {
  const auto bits = std::bit_cast<int64_t>(std::abs(value));
  const auto exponent = static_cast<int>(bits >> kFractionBits);
  const int place = std::max(exponent - 1, 0);
  const int64_t mantissa = bits - (int64_t{place} << kFractionBits);
  const int64_t sign = value < 0 ? -1 : 1;
  for (int half = 0; half < 2; ++half) {
    const int64_t shifted = (mantissa >> (half * kDigitBits) & kDigitMask) << (place % kDigitBits);
    digits_[place / kDigitBits + half] += sign * (shifted & kDigitMask);
    digits_[place / kDigitBits + half + 1] += sign * (shifted >> kDigitBits);
  }
  if (++uncarried_ >= kMostUncarried) Carry();
}

void ExactSum::AddProduct(double a, double b) {
  const double rounded = a * b;
  Add(ClampFinite(rounded));
  if (std::isfinite(rounded)) Add(std::fma(a, b, -rounded));
}

void ExactSum::Merge(const ExactSum& other) {
  std::ranges::transform(digits_, other.digits_, digits_.begin(), std::plus());
  Carry();
}

// Leaves every digit but the last at zero or more.
void ExactSum::Carry() {
  for (size_t i = 0; i + 1 < digits_.size(); ++i) {
    digits_[i + 1] += digits_[i] >> kDigitBits;
    digits_[i] &= kDigitMask;
  }
  uncarried_ = 0;
}

double ExactSum::value() const {
  ExactSum sum = *this;
  sum.Carry();
  const int sign = sum.digits_.back() < 0 ? -1 : 1;
  for (int64_t& digit : sum.digits_) digit *= sign;
  sum.Carry();
  double size = 0;
  for (int i = 0; i < Count(digits_); ++i) {
    size += std::ldexp(static_cast<double>(sum.digits_[i]), i * kDigitBits + kLeastExponent);
  }
  return sign * ClampFinite(size);
}

}  // namespace granular
