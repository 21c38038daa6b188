#include "pg/result_set.h"

#include <array>

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "pg/guard.h"

extern "C" {
#include "funcapi.h"
}

namespace granular {

ResultSet::ResultSet(FunctionCallInfo fcinfo) : fcinfo_(fcinfo) {
  CallServer([&] { InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC); });
}

void ResultSet::Add(std::initializer_list<NullableDatum> row) const {
  constexpr size_t kMostColumns = 12;
  PollCancel();
  const auto* result = reinterpret_cast<ReturnSetInfo*>(fcinfo_->resultinfo);
  GRANULAR_CHECK(static_cast<int>(row.size()) == result->setDesc->natts);
  std::array<Datum, kMostColumns> values{};
  std::array<bool, kMostColumns> nulls{};
  size_t column = 0;
  for (const NullableDatum& value : row) {
    values.at(column) = value.value;
    nulls.at(column++) = value.isnull;
  }
  CallServer([&] {
    tuplestore_putvalues(result->setResult, result->setDesc, values.data(), nulls.data());
  });
}

}  // namespace granular
