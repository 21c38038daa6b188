#include "core/draw/markup.h"

#include <fmt/format.h>

#include <locale>

#include "core/base/error.h"
#include "core/base/grid.h"
#include "core/base/spelling.h"

namespace granular::draw {
namespace {

constexpr std::string_view kEllipsis = "\u2026";

std::u32string Decoded(std::string_view text) {
  using Utf8 = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  std::u32string letters(text.size(), 0);
  std::mbstate_t state{};
  const auto* bytes = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* read = nullptr;
  char32_t* written = nullptr;
  std::use_facet<Utf8>(std::locale::classic())
      .in(state, bytes, bytes + text.size(), read, letters.data(), letters.data() + letters.size(),
          written);
  letters.resize(written - letters.data());
  return letters;
}

char32_t Visible(char32_t letter) {
  constexpr char32_t kControlPictures = 0x2400;
  if (letter < ' ') return kControlPictures + letter;
  // HTML reads references to the second block of controls as Windows-1252, and an override of the
  // direction would reverse our own words after the name.
  const bool is_control = letter >= 0x7F && letter <= 0x9F;
  const bool is_override = letter == 0x202D || letter == 0x202E;
  return is_control || is_override || letter == 0xFFFE || letter == 0xFFFF ? 0xFFFD : letter;
}

// A character's width is counted at its first byte.
double WidthAt(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  if (code >= 0xE2 || code < ' ') return 1.05;
  if (code >= 0x80) return code >= 0xC0 ? 0.7 : 0;
  if (std::string_view("mwMW%@&<>=+#~").find(byte) != std::string_view::npos) return 0.95;
  if (std::string_view(" ijlftr.,:;'()[]-").find(byte) != std::string_view::npos) return 0.36;
  return byte >= 'A' && byte <= 'Z' ? 0.72 : 0.62;
}

// How many bytes fit, from either end.
template <class Iterator>
size_t BytesWithin(Iterator first, Iterator last, double width) {
  return std::find_if(first, last, [&](char byte) { return (width -= WidthAt(byte)) < 0; }) - first;
}

}  // namespace

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char32_t letter : Decoded(text)) {
    const bool is_plain = letter >= ' ' && letter <= '~' &&
                          std::u32string_view(U"<>&\"'").find(letter) == std::u32string_view::npos;
    if (is_plain) {
      escaped += static_cast<char>(letter);
    } else {
      escaped += fmt::format("&#{};", static_cast<uint32_t>(Visible(letter)));
    }
  }
  return escaped;
}

std::string Abridged(std::string_view text, size_t bytes) {
  return fmt::format("{}{}", Prefix(text, bytes), text.size() > bytes ? kEllipsis : "");
}

double TextWidth(std::string_view text) {
  return std::transform_reduce(text.begin(), text.end(), 0.0, std::plus(), WidthAt);
}

std::string Fitted(std::string_view text, double width) {
  if (BytesWithin(text.begin(), text.end(), width + 1e-6) == text.size()) return std::string(text);
  const double room = std::max(width - TextWidth(kEllipsis), 0.0);
  std::string_view end =
      text.substr(text.size() - BytesWithin(text.rbegin(), text.rend(), room / 3));
  while (!end.empty() && WidthAt(end.front()) == 0) end.remove_prefix(1);
  const size_t start = BytesWithin(text.begin(), text.end(), room - TextWidth(end));
  return fmt::format("{}{}{}", text.substr(0, start), kEllipsis, end);
}

std::vector<std::string> Wrapped(std::string_view text, double width) {
  GRANULAR_CHECK(width > 2);
  std::vector<std::string> lines;
  while (!text.empty()) {
    size_t end = BytesWithin(text.begin(), text.end(), width);
    if (const size_t space = text.rfind(' ', end); end < text.size() && space <= end && space > 0) {
      end = space;
    }
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(end < text.size() && text[end] == ' ' ? end + 1 : end);
  }
  return lines;
}

std::string Grouped(int64_t number) {
  return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(std::abs(number)));
}

std::string Counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", Grouped(count), noun, count == 1 ? "" : "s");
}

}  // namespace granular::draw
