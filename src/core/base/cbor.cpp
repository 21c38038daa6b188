#include "core/base/cbor.h"

#include <algorithm>
#include <cstdint>

#include "core/base/error.h"

namespace granular {
namespace {

// RFC 8949's major types that have content after their head.
enum class Major { kBytes = 2, kText = 3, kArray = 4, kMap = 5 };

constexpr int kLeastLongArgument = 24;

struct Head {
  Major major;
  uint64_t argument;
};

std::string_view TakeBytes(std::string_view& rest, uint64_t count) {
  GRANULAR_CHECK(count <= rest.size());
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

Head TakeHead(std::string_view& rest) {
  const auto first = static_cast<uint8_t>(TakeBytes(rest, 1)[0]);
  const int low_bits = first & 0x1f;
  Head head{static_cast<Major>(first >> 5), static_cast<uint64_t>(low_bits)};
  if (low_bits < kLeastLongArgument) return head;
  head.argument = 0;
  for (const char byte : TakeBytes(rest, uint64_t{1} << (low_bits - kLeastLongArgument))) {
    head.argument = head.argument << 8 | static_cast<uint8_t>(byte);
  }
  return head;
}

void SkipValue(std::string_view& rest) {
  for (uint64_t values = 1; values > 0; --values) {
    const auto [major, argument] = TakeHead(rest);
    if (major == Major::kBytes || major == Major::kText) TakeBytes(rest, argument);
    if (major == Major::kArray) values += argument;
    if (major == Major::kMap) values += 2 * argument;
  }
}

}  // namespace

std::string CborWithout(std::string_view document, std::span<const std::string_view> keys) {
  // A map of indefinite length, which the byte 0xff ends.
  std::string kept = "\xbf";
  for (uint64_t members = TakeHead(document).argument; members > 0; --members) {
    const std::string_view start = document;
    const uint64_t key_bytes = TakeHead(document).argument;
    const std::string_view key = TakeBytes(document, key_bytes);
    SkipValue(document);
    if (std::ranges::count(keys, key) == 0) kept += start.substr(0, start.size() - document.size());
  }
  return kept += '\xff';
}

}  // namespace granular
