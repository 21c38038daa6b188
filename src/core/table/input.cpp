#include "core/table/input.h"

#include "core/base/archive.h"
#include "core/base/limits.h"

namespace granular {

std::string Input::NameOf(int element) const {
  return kind == ColumnKind::kArray ? fmt::format("{}[{}]", name, element) : name;
}

void Transfer(Archive& archive, Input& input) {
  Transfer(archive, static_cast<Column&>(input));
  archive.Optional("used", input.used, true);
  if (input.kind == ColumnKind::kArray) {
    archive.Field("length", input.length);
    archive.Require(input.length <= kMaxInputs, "length", "is over the limit on inputs");
  }
  if (input.kind == ColumnKind::kCategory) {
    archive.Optional("levels", input.levels);
    archive.Optional("more_levels", input.more_levels);
    archive.RequireDistinct("levels", input.levels);
  }
}

}  // namespace granular
