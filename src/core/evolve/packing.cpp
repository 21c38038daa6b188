#include "core/evolve/packing.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/base/error.h"

namespace granular {
namespace {

// No list or text in a state is longer, so damaged bytes cannot ask for much memory.
constexpr int kLongestList = 4096;

uint64_t LowByteFirst(uint64_t bits) {
  return std::endian::native == std::endian::little ? bits : __builtin_bswap64(bits);
}

}  // namespace

Packing::Packing() { Field("version", version_); }

Packing::Packing(std::string_view bytes) : reading_(true), rest_(bytes) {
  Field("version", version_);
  Require(version_ >= 1 && version_ <= kNewestVersion, key_, "is not one that this release reads");
}

void Packing::Value(int& value) {
  int64_t wide = value;
  Value(wide);
  Require(std::in_range<int>(wide), key_, "is too large");
  if (reading_) value = static_cast<int>(wide);
}

// Seven bits to a byte, low ones first; the eighth says that more follow.
void Packing::Value(int64_t& value) {
  if (!reading_) {
    int64_t rest = value;
    for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
    bytes_ += static_cast<char>(rest);
    return;
  }
  value = 0;
  for (int shift = 0;; shift += 7) {
    Require(shift < 63, key_, "is too large");
    const int64_t byte = static_cast<unsigned char>(Next(1)[0]);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return;
  }
}

void Packing::Value(std::string& value) {
  const int size = Length(value.size(), 1);
  if (reading_) {
    value = Next(size);
  } else {
    bytes_ += value;
  }
}

void Packing::Value(std::vector<double>& values) {
  values.resize(Length(values.size(), sizeof(double)));
  Numbers(values);
}

int Packing::Length(size_t length, size_t item_bytes) {
  int count = static_cast<int>(length);
  Value(count);
  Require(count <= kLongestList, key_, "is too long");
  Require(!reading_ || count * item_bytes <= rest_.size(), key_, "is cut short");
  return count;
}

// Zero has one sign, as in JSON, so that both forms of a state load alike.
void Packing::Numbers(std::span<double> values) {
  uint64_t bits = 0;
  if (!reading_) {
    size_t at = bytes_.size();
    bytes_.resize(at + values.size_bytes());
    for (const double value : values) {
      bits = LowByteFirst(std::bit_cast<uint64_t>(value + 0.0));
      std::memcpy(&bytes_[at], &bits, sizeof bits);
      at += sizeof bits;
    }
    return;
  }
  const char* from = Next(values.size_bytes()).data();
  for (double& value : values) {
    std::memcpy(&bits, from, sizeof bits);
    from += sizeof bits;
    value = std::bit_cast<double>(LowByteFirst(bits)) + 0.0;
    Require(std::isfinite(value), key_, "must be a finite number");
  }
}

std::string_view Packing::Next(size_t count) {
  Require(count <= rest_.size(), key_, "is cut short");
  const std::string_view next = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return next;
}

void Packing::Fail(std::string_view key, std::string_view problem) {
  throw Error(Fault::kDamagedValue,
              fmt::format("invalid state of an evolving model: \"{}\" {}", key, problem),
              "Restore it from a backup, or reset the stream that keeps it.");
}

}  // namespace granular
