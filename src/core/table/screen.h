#pragma once

#include <span>
#include <string>

#include "core/table/sample.h"

namespace granular {

// Why the sampled values of an input show it to be of no use, or nothing if they do not. Text that
// should have been numbers is an error.
std::string ScreenInput(const Plan& plan, const Sample& sample, std::span<const SampledRow> rows,
                        int column);

}  // namespace granular
