#include "core/table/column.h"

#include "core/base/archive.h"
#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"

namespace granular {

void Transfer(Archive& archive, Column& column) {
  archive.Field("name", column.name);
  archive.Optional("kind", column.kind, ColumnKind::kNumber);
  archive.Optional("unit", column.unit, Unit::kPlain);
  archive.Require(column.kind == ColumnKind::kNumber || column.unit == Unit::kPlain, "unit",
                  "applies only to numbers");
}

void TransferScaling(Archive& archive, Scaling& scaling) {
  archive.Optional("offset", scaling.offset);
  archive.Optional("scale", scaling.scale, 1.0);
  archive.Require(scaling.scale > 0, "scale", "must be above 0");
}

std::string_view BoundedLevel(std::string_view text, std::string& storage) {
  if (text.size() <= kMaxLevelBytes) return text;
  constexpr size_t kSuffixBytes = 20;
  storage = fmt::format("{}...#{:016x}", Prefix(text, kMaxLevelBytes - kSuffixBytes), Hash(text));
  return storage;
}

}  // namespace granular
