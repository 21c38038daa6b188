#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "core/base/error.h"

namespace granular {

using Json = nlohmann::json;

// Parses a user's JSON within the limits on size and depth. `subject` names it in errors.
Json ParseJson(std::string_view text, Fault fault, std::string_view subject);

// Whether a JSON string of ours can hold it: UTF-8 with no zero byte.
bool IsValidText(std::string_view text);

}  // namespace granular
