#include "core/base/error.h"

namespace granular {

void FailCheck(const char* condition, const char* file, int line) {
  throw Error(Fault::kInternal, fmt::format("check failed at {}:{}: {}", file, line, condition),
              "This is a fault in granular; please report it.");
}

}  // namespace granular
