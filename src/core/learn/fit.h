#pragma once

#include <optional>

#include "core/model/model.h"
#include "core/table/sample.h"

namespace granular {

// The model of a sample, or nothing if it has no usable row.
std::optional<Model> Fit(const Plan& plan, Sample& sample);

}  // namespace granular
