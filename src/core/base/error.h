#pragma once

#include <fmt/core.h>

#include <exception>
#include <string>
#include <utility>

namespace granular {

// Each kind has its own SQLSTATE.
enum class Fault {
  kBadArgument,
  kBadData,
  kUndefinedColumn,
  kAmbiguousColumn,
  kWrongType,
  kDamagedValue,
  kOverLimit,
  kInternal,
};

// The message names the column or option; the hint says what to do.
class Error : public std::exception {
 public:
  Error(Fault fault, std::string message, std::string hint = {})
      : fault_(fault), message_(std::move(message)), hint_(std::move(hint)) {}

  const char* what() const noexcept override { return message_.c_str(); }
  Fault fault() const { return fault_; }
  const std::string& hint() const { return hint_; }

 private:
  Fault fault_;
  std::string message_;
  std::string hint_;
};

[[noreturn]] void FailCheck(const char* condition, const char* file, int line);

}  // namespace granular

// For our own mistakes only. It throws, because an abort would restart the server.
#define GRANULAR_CHECK(condition) \
  ((condition) ? void() : ::granular::FailCheck(#condition, __FILE__, __LINE__))
