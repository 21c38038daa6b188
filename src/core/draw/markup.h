#pragma once

#include <string>
#include <string_view>
#include <vector>

// UTF-8 text on its way into SVG or HTML.
namespace granular::draw {

// Safe as content and as an attribute's value. It is ASCII, so that no encoding on the way from the
// database to a file can damage it. A character that XML forbids becomes a visible sign.
std::string Escaped(std::string_view text);

// With "..." for its end if it is longer than this.
std::string Abridged(std::string_view text, size_t bytes);

// The reader's font is unknown, so widths are those of a wide one, in units of its size.
double TextWidth(std::string_view text);

// With its middle left out if it is wider than this: long names tend to differ at their ends.
std::string Fitted(std::string_view text, double width);

std::vector<std::string> Wrapped(std::string_view text, double width);

// "12,500"
std::string Grouped(int64_t number);

// "1 rule", "12,500 rows"
std::string Counted(int64_t count, std::string_view noun);

}  // namespace granular::draw
