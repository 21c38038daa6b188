#include "core/kernels/tiles.h"

#include "core/base/cancel.h"

namespace granular {

Tiles::Tiles(const Matrix& z, std::span<const double> y, std::span<const double> weights)
    : count((Count(weights) + kMostRows - 1) / kMostRows),
      width(RoundUp((Count(weights) + count - 1) / count, 2 * kLaneStep)),
      targets(count * width),
      row_weights(count * width) {
  const size_t features = z.columns();
  const size_t stride = RowStride(z.columns());
  by_feature.resize(count * width * (features + 1));
  by_row.resize(count * width * stride);
  const double total = std::reduce(weights.begin(), weights.end());
  const double scale = total > 0 ? count / total : 0;
  for (size_t tile = 0, row = 0; row < weights.size(); ++tile) {
    PollCancel();
    for (size_t place = 0; row < (tile + 1) * weights.size() / count; ++place, ++row) {
      const size_t slot = tile * width + place;
      const std::span<const double> values = z[static_cast<int>(row)];
      for (size_t j = 0; j <= features; ++j) {
        const float value = j < features ? static_cast<float>(values[j]) : 1;
        by_row[slot * stride + j] = by_feature[(tile * (features + 1) + j) * width + place] = value;
      }
      targets[slot] = static_cast<float>(y[row]);
      row_weights[slot] = static_cast<float>(weights[row] * scale);
    }
  }
}

}  // namespace granular
