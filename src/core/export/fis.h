#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// A Sugeno system in the file format of MATLAB and of Octave's fuzzy-logic-toolkit.
std::string FisText(const Model& model);

}  // namespace granular
