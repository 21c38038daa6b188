#pragma once

#include <optional>
#include <span>

#include "core/draw/chart.h"
#include "core/draw/subject.h"

namespace granular::draw {

// A chart of the family's membership functions on each of the first few variables that have any.
// Nothing if none has.
std::optional<Picture> SetPicture(const Subject& subject, const Family& family,
                                  std::span<const Variable> variables, int most_charts, Size size);

}  // namespace granular::draw
