#include "core/model/type2.h"

#include "core/base/archive.h"

namespace granular {

void Transfer(Archive& archive, Type2& type2) {
  Transfer(archive, type2.base);
  archive.Field("calibration", type2.calibration);
  archive.Optional("widths", type2.widths);
  archive.Optional("non_negative", type2.non_negative);
  const bool has_no_level = type2.calibration && type2.calibration->levels.empty();
  archive.Require(!type2.base.rules.empty() || has_no_level, "rules", "must not be empty");
}

}  // namespace granular
