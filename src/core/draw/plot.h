#pragma once

#include <string>
#include <string_view>

#include "core/model/predictor.h"

// Each of these is an SVG document, in ASCII.
namespace granular::draw {

// The membership functions.
std::string Plot(Predictor& predictor);

// The answer along one input, above the membership functions on it.
std::string Plot(Predictor& predictor, std::string_view input);

// The answers and the granules over two inputs.
std::string Plot(Predictor& predictor, std::string_view across, std::string_view up);

}  // namespace granular::draw
