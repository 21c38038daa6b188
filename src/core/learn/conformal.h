#pragma once

#include <span>

#include "core/model/calibration.h"

namespace granular {

// Conformal calibration. Of m scores of equal weight, the k-th smallest holds at the level
// k / (m + 1), since a new row is as likely to take any place among them. Of many scores only a few
// hundred are kept, which may round a level up by half a percentage point, but never `coverage`.
Calibration Conformalize(std::span<const double> scores, std::span<const double> weights,
                         double coverage);

}  // namespace granular
