#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/base/error.h"

// The fields of what a stream stores: fixed-size numbers with the low byte first, and short texts.
// Reading copies nothing and trusts nothing, since a table's owner can edit the bytes.
namespace granular::stream {

[[noreturn]] inline void FailDamaged(std::string_view problem) {
  throw Error(Fault::kDamagedValue, fmt::format("the data of a stream are damaged: {}", problem),
              "Restore its table from a backup, or call granular.reset_stream without a key.");
}

template <class T>
void Put(std::string& bytes, T value) {
  auto raw = std::bit_cast<std::array<char, sizeof value>>(value);
  if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(raw);
  bytes.append(raw.data(), raw.size());
}

inline void PutText(std::string& bytes, std::string_view text) {
  GRANULAR_CHECK(text.size() <= UINT16_MAX);
  Put<uint16_t>(bytes, text.size());
  bytes += text;
}

class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view Take(size_t count) {
    if (count > rest_.size()) FailDamaged("an entry is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class T>
  T Get() {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), Take(raw.size()).data(), raw.size());
    if constexpr (std::endian::native == std::endian::big) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

  std::string_view Text() { return Take(Get<uint16_t>()); }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace granular::stream
