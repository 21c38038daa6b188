#pragma once

#include "core/model/model.h"

namespace granular {

// A rule's portrait as observed or, in a model written or edited by hand, as its parameters give
// it: the central 90% of each term, and the rule's own line at its centre.
Portrait PortraitOf(const Model& model, int rule);
Portrait Type2PortraitOf(const Model& model, int rule);

}  // namespace granular
