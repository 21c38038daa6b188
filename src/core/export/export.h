#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/model.h"

namespace granular {

// The model in one of the formats of docs/exporting.md. With a label, SQL gives that label's
// probability. What the format cannot express is an error.
std::string Export(const Model& model, std::string_view format,
                   std::optional<std::string_view> label = {});

}  // namespace granular
