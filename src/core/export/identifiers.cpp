#include "core/export/identifiers.h"

#include <fmt/core.h>

namespace granular {
namespace {

// MATLAB allows 63.
constexpr size_t kLongestName = 48;

// Words of fuzzylite's rules and formulas.
constexpr std::string_view kReserved =
    " if is then and or with any not very somewhat seldom extremely none nan inf infinity pi gt ge"
    " eq neq le lt min max acos asin atan ceil cos cosh exp abs fabs floor log log10 round sin sinh"
    " sqrt tan tanh log1p acosh asinh atanh pow atan2 fmod ";

bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

std::string Identifiers::Claim(std::string_view wish) {
  std::string stem;
  for (const char c : wish.substr(0, kLongestName)) {
    const bool is_kept = IsLetter(c) || (c >= '0' && c <= '9') || c == '_';
    if (is_kept || (!stem.empty() && stem.back() != '_')) stem += is_kept ? c : '_';
  }
  if (stem.ends_with('_') && !wish.ends_with('_')) stem.pop_back();
  if (stem.empty() || !IsLetter(stem[0])) stem.insert(stem.begin(), 'v');
  std::string lower = stem;
  for (char& c : lower) c = IsLetter(c) ? static_cast<char>(c | 0x20) : c;
  if (kReserved.find(fmt::format(" {} ", lower)) != std::string_view::npos) stem += '_';
  std::string name = stem;
  // Counting from the names so far finds a free one at once, however many wishes are alike.
  for (size_t number = taken_.size() + 1; !taken_.insert(name).second; ++number) {
    name = fmt::format("{}_{}", stem, number);
  }
  return name;
}

}  // namespace granular
