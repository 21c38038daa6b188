#pragma once

// Include this in place of <nlohmann/json.hpp>, which would abort the server when memory runs out:
// its destructor allocates, and asserts that the value's own allocation did not fail.
#define JSON_ASSERT(condition) static_cast<void>(0)
#include <nlohmann/json.hpp>

#include "core/base/json.h"

// The library allocates to spare the stack. Our documents are shallow, so this one recurses.
template <>
void granular::Json::json_value::destroy(granular::Json::value_t type);

// The library's own comparison copies the text, and yet is noexcept.
namespace nlohmann {
inline bool operator==(const json& value, const char* text) {
  return value.is_string() && value.get_ref<const std::string&>() == text;
}
}  // namespace nlohmann
