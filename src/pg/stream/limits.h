#pragma once

#include <cstddef>

// docs/streams.md lists these.
namespace granular::stream {

inline constexpr int kDefaultMaxKeys = 10'000;
inline constexpr int kMostKeys = 1'000'000;
inline constexpr int kDefaultKeepEvents = 10'000;
inline constexpr int kMostEvents = 1'000'000;
inline constexpr int kMaxKeyColumns = 32;  // as many as a primary key can have
inline constexpr size_t kMaxKeyBytes = 1000;

}  // namespace granular::stream
