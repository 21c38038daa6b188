#pragma once

#include "core/draw/chart.h"
#include "core/draw/subject.h"

namespace granular::draw {

// Whether a regressor's or a classifier's map also outlines its rules.
enum class Outlines { kNone, kRules };

// The model's answers and granules over two of the subject's variables.
Picture MapPicture(Subject& subject, const Variable& x, const Variable& y, Size size,
                   Outlines outlines);

}  // namespace granular::draw
