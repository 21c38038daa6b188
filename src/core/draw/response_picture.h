#pragma once

#include <span>

#include "core/draw/chart.h"
#include "core/draw/subject.h"

namespace granular::draw {

// A chart of the model's answer along each of these variables of the subject, all to one scale.
Picture ResponsePicture(Subject& subject, std::span<const Variable> variables, Size size);

}  // namespace granular::draw
