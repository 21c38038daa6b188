#pragma once

#include <string>

#include "core/model/model.h"

namespace granular {

// What was learned from what, and how well, as JSON. What a model does not record is null.
std::string SummaryJson(const Model& model);

}  // namespace granular
