#pragma once

#include <array>
#include <cstdint>

namespace granular {

// A sum of finite doubles with no rounding, so that it does not depend on the order of its terms.
// It is one wide fixed-point number, and can be copied as bytes.
class ExactSum {
 public:
  void Add(double value);
  void AddProduct(double a, double b);
  void Merge(const ExactSum& other);

  // To within a unit in the last place, and no further from zero than the largest double.
  double value() const;

 private:
  void Carry();

  // Digits in base 2^32, from 2^-1074 up. Their spare bits hold carries until Carry moves them.
  std::array<int64_t, 68> digits_{};
  int64_t uncarried_ = 0;
};

}  // namespace granular
