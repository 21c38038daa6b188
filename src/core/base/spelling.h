#pragma once

#include <span>
#include <string>
#include <string_view>

namespace granular {

// A hint for a name that is not among the known ones: the nearest if one is near, else the list.
std::string SpellingHint(std::string_view name, std::span<const std::string> known);

// User text for a message, in quotes and cut to a readable length.
std::string Quoted(std::string_view text);

// The first few names, each in quotes.
std::string QuotedList(std::span<const std::string> names);

// At most this many bytes from the start, ending on a whole UTF-8 character.
std::string_view Prefix(std::string_view text, size_t bytes);

}  // namespace granular
