#include "core/table/wire.h"

#include "core/base/error.h"

namespace granular {

void WireWriter::PutCount(int64_t count) {
  for (; count >= 0x80; count >>= 7) *Extend(1) = static_cast<char>(count | 0x80);
  *Extend(1) = static_cast<char>(count);
}

void WireWriter::PutString(std::string_view bytes) {
  PutCount(static_cast<int64_t>(bytes.size()));
  PutRaw(bytes);
}

std::string WireWriter::Take() {
  bytes_.resize(size_);
  return std::move(bytes_);
}

int64_t WireReader::GetCount(int64_t least, int64_t most, std::string_view what) {
  int64_t count = 0;
  for (int shift = 0; shift < 63; shift += 7) {
    const int64_t byte = static_cast<unsigned char>(Next(1)[0]);
    count |= (byte & 0x7f) << shift;
    if (byte >= 0x80) continue;
    if (count < least || count > most) break;
    return count;
  }
  FailSketch(fmt::format("{} must be from {} to {}", what, least, most));
}

std::string_view WireReader::GetString(size_t most_bytes, std::string_view what) {
  return Next(GetCount(0, static_cast<int64_t>(most_bytes), what));
}

void FailSketch(std::string_view problem) {
  throw Error(Fault::kDamagedValue, fmt::format("invalid sketch: {}", problem),
              "Copy it whole from its source, or make it again with granular.sketch_rows.");
}

}  // namespace granular
