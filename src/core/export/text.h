#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the writers of all formats share.
namespace granular {

inline constexpr size_t kMaxExportBytes = size_t{32} << 20;

using Strings = std::vector<std::string>;

std::string Joined(std::span<const std::string> parts, std::string_view separator);

// Refuses an export that has grown past the limit. It also polls for a cancel.
void CheckExportSize(size_t bytes);

[[noreturn]] void RefuseExport(std::string_view format, std::string_view what,
                               std::string hint = R"(Use the format "sql".)");

// A text file that stays within the limit.
class ExportLines {
 public:
  void Add(std::string_view line) {
    text_.append(line).push_back('\n');
    CheckExportSize(text_.size());
  }
  std::string Take() { return std::move(text_); }

 private:
  std::string text_;
};

}  // namespace granular
