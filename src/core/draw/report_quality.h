#pragma once

#include <optional>

#include "core/draw/page.h"
#include "core/model/model.h"

namespace granular::draw {

// The one figure that says most about a regressor or a classifier, if it was measured.
std::optional<Fact> HeadlineQuality(const Model& model);

// The section on how far its answers can be trusted.
void AddQuality(const Model& model, Page& page);

}  // namespace granular::draw
