#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/base/statistics.h"
#include "core/export/text.h"

// Pieces of SQL. PostgreSQL raises an error where float8 arithmetic overflows or underflows to
// zero, so every value is kept from growing huge and from growing tiny.
namespace granular {

// Scaled values and parameters below this count as zero, so that no product of them underflows.
inline constexpr double kNegligible = 1e-90;

// These two read the same under any standard_conforming_strings.
std::string SqlLiteral(std::string_view text);
std::string SqlIdentifier(std::string_view name);

std::string SqlFloat(double value);

// "x - value", in parentheses unless the value is zero.
std::string Minus(std::string_view x, double value);

// The gap between a scaled value and a center.
inline std::string Gap(std::string_view x, double center) {
  return Minus(x, std::abs(center) < kNegligible ? 0 : center);
}

// A product, since pow may differ from it in the last bit.
std::string Squared(std::string_view x);

// In the kernels' order of operations: far from the data, rounding decides between rules.
std::string LogGaussian(std::string_view gap, double sigma);

// An end at the largest double is left out. NULL becomes an end of the range.
std::string Clamped(std::string x, Range range);

// Adds from left to right. There must be a term.
std::string Sum(std::span<const std::string> terms);

// Adds a term "factor * value" for each factor that is not negligible. `value_of` takes its index.
template <class ValueOf>
void AddProducts(Strings& terms, std::span<const double> factors, ValueOf value_of) {
  for (size_t j = 0; j < factors.size(); ++j) {
    if (std::abs(factors[j]) < kNegligible) continue;
    terms.push_back(fmt::format("{} * {}", factors[j], value_of(static_cast<int>(j))));
  }
}

std::string Greatest(std::span<const std::string> values);
std::string Least(std::span<const std::string> values);

// exp of a logarithm that is at most 0. It stops at 5e-131, which weighs nothing beside 1.
std::string Weight(std::string_view logarithm);

// The answer that goes with the first of the values that equals `best`.
std::string Choice(std::string_view best, std::span<const std::string> values,
                   std::span<const std::string> answers);

}  // namespace granular
