#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace granular {

// The kernels work on rows of a multiple of this many values.
inline constexpr int kLaneStep = 8;

// A vector load that straddles two cache lines costs twice as much.
template <class T>
struct CacheLineAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)
  static constexpr std::align_val_t kAlignment{64};

  T* allocate(size_t count) { return static_cast<T*>(operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* values, size_t /*count*/) { operator delete(values, kAlignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

}  // namespace granular
