#include "pg/type_text.h"

#include <utility>

#include "core/base/error.h"
#include "core/base/spelling.h"
#include "pg/datum.h"

extern "C" {
#include "miscadmin.h"
#include "pgtime.h"
#include "utils/array.h"
#include "utils/bytea.h"
#include "utils/datetime.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
}

namespace granular {
namespace {

template <class T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

// The variables are set directly, because the settings cannot be changed in a parallel query.
struct FixedSettings {
  Override<int> date_style{DateStyle, USE_ISO_DATES};
  Override<int> date_order{DateOrder, DATEORDER_YMD};
  Override<int> interval_style{IntervalStyle, INTSTYLE_POSTGRES};
  Override<int> float_digits{extra_float_digits, 1};
  Override<bool> array_nulls{Array_nulls, true};
  Override<int> bytes{bytea_output, BYTEA_OUTPUT_HEX};
  Override<pg_tz*> zone{session_timezone, CallServer([] { return pg_tzset("GMT"); })};
};

// From PostgreSQL 18, the server caches what abbreviations such as CST mean in the session's zone.
struct OwnAbbreviations {
#if PG_VERSION_NUM >= 180000
  OwnAbbreviations() { ClearTimeZoneAbbrevCache(); }
  ~OwnAbbreviations() { ClearTimeZoneAbbrevCache(); }
#endif
};

}  // namespace

std::string PrintValue(Oid type, Datum value) {
  const FixedSettings settings;
  return std::string(ToUtf8(CallServer([&] {
    Oid function = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(type, &function, &is_varlena);
    return OidOutputFunctionCall(function, value);
  })));
}

Datum ParseValue(Oid type, std::string_view text, std::string_view column) {
  const FixedSettings settings;
  [[maybe_unused]] const OwnAbbreviations abbreviations;
  try {
    return CallServer([&] {
      Oid function = InvalidOid;
      Oid parameter = InvalidOid;
      getTypeInputInfo(type, &function, &parameter);
      return OidInputFunctionCall(function, pnstrdup(text.data(), text.size()), parameter, -1);
    });
  } catch (const ServerError& error) {
    if (ERRCODE_TO_CATEGORY(error.data->sqlerrcode) != ERRCODE_DATA_EXCEPTION) throw;
    throw Error(Fault::kDamagedValue,
                fmt::format("column {}: {}", Quoted(column), ToUtf8(error.data->message)),
                "Use NULL for a missing value, a point for decimals and ISO 8601 for dates.");
  }
}

}  // namespace granular
