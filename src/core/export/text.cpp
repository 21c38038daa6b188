#include "core/export/text.h"

#include "core/base/cancel.h"
#include "core/base/error.h"

namespace granular {

std::string Joined(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) text.append(i > 0 ? separator : "").append(parts[i]);
  return text;
}

void CheckExportSize(size_t bytes) {
  PollCancel();
  if (bytes <= kMaxExportBytes) return;
  throw Error(Fault::kOverLimit,
              fmt::format("the export is over the limit of {} MB", kMaxExportBytes >> 20),
              "Fit the model with fewer inputs, rules or labels.");
}

void RefuseExport(std::string_view format, std::string_view what, std::string hint) {
  throw Error(Fault::kBadArgument, fmt::format("format \"{}\" cannot express {}", format, what),
              std::move(hint));
}

}  // namespace granular
