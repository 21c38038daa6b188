#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/model/model.h"

namespace granular::draw {

inline constexpr int kMaxCurvePoints = 10'000;
// Terms times alpha-planes times points.
inline constexpr int64_t kMaxCurveGrades = 10'000'000;

struct CurvePoint {
  int rule_id = 0;
  std::string_view input;
  std::optional<double> alpha;
  double x = 0;  // of a category, its place from 1
  Range grade;
  std::optional<std::string_view> level;
};

// Every rule's membership function on each input that it has a condition on: at this many even
// steps, or at up to this many of a category's commonest levels.
void TraceCurves(const Model& model, int points,
                 const std::function<void(const CurvePoint&)>& emit);

}  // namespace granular::draw
