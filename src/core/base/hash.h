#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace granular {

uint64_t Hash(std::string_view bytes, uint64_t seed = 0);

template <class T>
std::string_view AsBytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

// The index-th number of the SplitMix64 sequence that starts at seed.
constexpr uint64_t SplitMix(uint64_t seed, uint64_t index) {
  uint64_t z = seed + index * 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

// Uniform in (0, 1).
constexpr double ToUnitInterval(uint64_t bits) {
  return (static_cast<double>(static_cast<int64_t>(bits >> 12)) + 0.5) * 0x1p-52;
}

}  // namespace granular
