#pragma once

#include <string>

#include "core/model/predictor.h"

namespace granular::draw {

// One HTML page in ASCII, with no script and no outside request, for a reader who knows no theory.
std::string Report(Predictor& predictor);

}  // namespace granular::draw
