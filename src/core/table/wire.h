#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// The pieces of a stored sketch, which are the same on every machine: a word is eight bytes, the
// low one first; a count has seven bits to a byte, the low ones first, and the eighth says that
// more follow; a string is a count and that many bytes.
namespace granular {

inline uint64_t LowByteFirst(uint64_t word) {
  return std::endian::native == std::endian::little ? word : __builtin_bswap64(word);
}

inline uint64_t WordAt(const char* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return LowByteFirst(word);
}

inline void SetWordAt(char* bytes, uint64_t word) {
  word = LowByteFirst(word);
  std::memcpy(bytes, &word, sizeof word);
}

class WireWriter {
 public:
  // Only a hint.
  void Expect(size_t bytes) {
    if (bytes_.size() < size_ + bytes) bytes_.resize(size_ + bytes);
  }

  void PutWord(uint64_t word) { SetWordAt(Extend(sizeof word), word); }
  void PutCount(int64_t count);
  void PutString(std::string_view bytes);
  void PutRaw(std::string_view bytes) { bytes.copy(Extend(bytes.size()), bytes.size()); }

  std::string_view written() const { return {bytes_.data(), size_}; }
  std::string Take();

 private:
  char* Extend(size_t bytes) {
    if (size_ + bytes > bytes_.size()) Expect(size_ + bytes);
    size_ += bytes;
    return &bytes_[size_ - bytes];
  }

  std::string bytes_;
  size_t size_ = 0;
};

// Trusts nothing that it reads.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  uint64_t GetWord() { return WordAt(Next(sizeof(uint64_t)).data()); }
  // `what` names the count in the error if it is outside these bounds.
  int64_t GetCount(int64_t least, int64_t most, std::string_view what);
  std::string_view GetString(size_t most_bytes, std::string_view what);

  size_t left() const { return rest_.size(); }

 private:
  std::string_view Next(size_t bytes);

  std::string_view rest_;
};

[[noreturn]] void FailSketch(std::string_view problem);

inline void RequireOfSketch(bool condition, std::string_view problem) {
  if (!condition) FailSketch(problem);
}

inline std::string_view WireReader::Next(size_t bytes) {
  RequireOfSketch(bytes <= rest_.size(), "it is cut short");
  const std::string_view next(rest_.data(), bytes);
  rest_.remove_prefix(bytes);
  return next;
}

}  // namespace granular
