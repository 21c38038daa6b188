#pragma once

#include <cstddef>
#include <cstdint>

// Every limit that a user can meet. docs/operations.md lists them.
namespace granular {

inline constexpr int kMaxInputs = 2000;  // each array element counts as one
inline constexpr int kMaxFeatures = 4096;
inline constexpr int kMaxLabels = 256;
inline constexpr int kMaxRules = 256;
inline constexpr int kMaxClusters = 64;
inline constexpr int64_t kMaxParameters = 2'000'000;
inline constexpr int kMaxSampleRows = 4'000'000;
inline constexpr int64_t kSampleBytes = int64_t{128} << 20;
inline constexpr size_t kMaxLabelBytes = 1000;
inline constexpr size_t kMaxLevelBytes = 120;

// The published methods take quadratic time in the rows and cubic time in the coefficients.
inline constexpr int kMaxPublishedRows = 16384;
inline constexpr int kMaxPublishedCoefficients = 4096;
inline constexpr int kMaxType2Coefficients = 512;  // which a search without gradients tunes
inline constexpr int kMaxIterations = 100'000;

// Each of them takes eight values of JSON.
inline constexpr int kMaxType2Terms = 500'000;

inline constexpr int kMaxGranules = 512;
inline constexpr int kMaxEvolvingInputs = 500;
// Of an evolving model: the square of the difference of two readings stays finite.
inline constexpr double kMaxReading = 1e150;
// Counters stay exact as doubles, and far from overflow.
inline constexpr int64_t kMaxCount = int64_t{1} << 53;

// `evaluate` measures clusters on this many distinct rows, and counts this many pairs of a label
// and an answer.
inline constexpr int kMaxValidityRows = 4096;
inline constexpr int kMaxConfusionCells = 100'000;

inline constexpr size_t kMaxJsonBytes = size_t{128} << 20;
inline constexpr size_t kMaxJsonValues = 8'000'000;
inline constexpr int kMaxJsonDepth = 16;

// Scaled values and parameters stay below this, so that no product of four of them overflows.
inline constexpr double kMaxMagnitude = 1e50;

}  // namespace granular
