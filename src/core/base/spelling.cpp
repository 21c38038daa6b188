#include "core/base/spelling.h"

#include <fmt/core.h>

#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

#include "core/base/grid.h"

namespace granular {
namespace {

constexpr size_t kShownBytes = 80;
constexpr int kListedNames = 24;

int EditDistance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<int> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : a) {
    int diagonal = costs[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const int replace = diagonal + (lower(letter) == lower(b[j]) ? 0 : 1);
      diagonal = std::exchange(costs[j + 1], std::min({replace, costs[j] + 1, costs[j + 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

std::string SpellingHint(std::string_view name, std::span<const std::string> known) {
  if (known.empty()) return {};
  std::vector<int> distances;
  for (const std::string& other : known) {
    distances.push_back(EditDistance(Prefix(name, kShownBytes), Prefix(other, kShownBytes)));
  }
  const int nearest = ArgMin(distances);
  if (2 * distances[nearest] <= std::min(Count(name), Count(known[nearest]))) {
    return fmt::format("Did you mean {}?", Quoted(known[nearest]));
  }
  return fmt::format("Choose from {}.", QuotedList(known));
}

std::string QuotedList(std::span<const std::string> names) {
  std::string list;
  for (int i = 0; i < std::min(Count(names), kListedNames); ++i) {
    list += (i > 0 ? ", " : "") + Quoted(names[i]);
  }
  const int more = Count(names) - kListedNames;
  return more > 0 ? fmt::format("{} and {} more", list, more) : list;
}

std::string Quoted(std::string_view text) {
  return fmt::format("\"{}{}\"", Prefix(text, kShownBytes), text.size() > kShownBytes ? "..." : "");
}

std::string_view Prefix(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

}  // namespace granular
