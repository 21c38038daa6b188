#include "core/draw/map.h"

namespace granular::draw {

// A name is sampled at both sides of its place, so that it gets a block with upright edges. A gap
// between blocks has the value NaN.
Samples Map::Along(const Variable& variable, std::span<const double> values, bool with_gaps) const {
  Samples samples;
  const auto add = [&](double value, double at) {
    samples.values.push_back(value);
    samples.pixels.push_back(&variable == &x_ ? chart_.At(at, 0).x : chart_.At(0, at).y);
  };
  const double half = with_gaps ? 0.3 : 0.5;
  for (const double value : values) {
    if (!variable.scale.has_names()) {
      add(value, value);
      continue;
    }
    if (with_gaps) add(kNaN, value - half);
    add(value, value - half);
    add(value, value + half);
    if (with_gaps) add(kNaN, value + half);
  }
  return samples;
}

}  // namespace granular::draw
