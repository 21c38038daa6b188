#pragma once

#include <span>
#include <string>
#include <string_view>

namespace granular {

// A stored document without these members of its top object. The library can pass over a member
// only by decoding it, which takes many times as long. The bytes must be as Archive wrote them.
std::string CborWithout(std::string_view document, std::span<const std::string_view> keys);

}  // namespace granular
