#include "pg/numbers.h"

#include <array>
#include <cstring>

#include "pg/datum.h"

extern "C" {
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/timestamp.h"
}

namespace granular {
namespace {

constexpr double kEpochShift = (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * kSecondsPerDay;

double Seconds(int64 microseconds) { return static_cast<double>(microseconds) / USECS_PER_SEC; }

// PostgreSQL converts a numeric through text, which costs more than the rest of the row. Most
// values have its short stored form (which pg_upgrade keeps fixed) and few digits, and then one
// exact operation gives the very same double.
std::optional<double> ShortNumeric(std::string_view bytes) {
  static constexpr std::array kPowers = {1e0, 1e4, 1e8, 1e12, 1e16, 1e20};
  const auto word = [&](size_t index) {
    uint16_t value = 0;
    std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
    return value;
  };
  const int digits = static_cast<int>(bytes.size() / sizeof(uint16_t)) - 1;
  const uint16_t header = word(0);
  if ((header & 0xC000) != 0x8000 || digits > 4) return std::nullopt;
  int64_t mantissa = 0;
  for (int i = 1; i <= digits; ++i) mantissa = mantissa * 10000 + word(i);
  const int power = (header & 0x3F) - (header & 0x40) + 1 - digits;
  if (mantissa > int64_t{1} << 53 || std::abs(power) >= static_cast<int>(kPowers.size()))
    return std::nullopt;
  const auto whole = static_cast<double>((header & 0x2000) != 0 ? -mantissa : mantissa);
  return power < 0 ? whole / kPowers[-power] : whole * kPowers[power];
}

double ReadNumeric(Datum value) {
  if (const std::optional<double> number = ShortNumeric(BytesOf(value))) return *number;
  // Unlike the cast, strtod takes a value beyond the doubles to infinity or zero without an error.
  return CallServer(
      [&] { return strtod(DatumGetCString(DirectFunctionCall1(numeric_out, value)), nullptr); });
}

double ReadDate(Datum value) {
  const DateADT days = DatumGetDateADT(value);
  return DATE_NOT_FINITE(days) ? kNaN : days * kSecondsPerDay + kEpochShift;
}

double ReadTimestamp(Datum value) {
  const Timestamp moment = DatumGetTimestamp(value);
  return TIMESTAMP_NOT_FINITE(moment) ? kNaN : Seconds(moment) + kEpochShift;
}

double ReadTimeInUtc(Datum value) {
  const TimeTzADT* time = DatumGetTimeTzADTP(value);
  return std::fmod(Seconds(time->time) + time->zone + kSecondsPerDay, kSecondsPerDay);
}

// As extract(epoch FROM ...) counts it.
double ReadInterval(Datum value) {
  const Interval* span = DatumGetIntervalP(value);
#ifdef INTERVAL_NOT_FINITE
  if (INTERVAL_NOT_FINITE(span)) return kNaN;
#endif
  const int years = span->month / MONTHS_PER_YEAR;
  const double days =
      DAYS_PER_YEAR * years + span->month % MONTHS_PER_YEAR * DAYS_PER_MONTH + span->day;
  return Seconds(span->time) + days * kSecondsPerDay;
}

}  // namespace

std::optional<NumberType> NumberTypeOf(Oid type) {
  const auto plain = [](double (*read)(Datum)) { return NumberType{Unit::kPlain, read}; };
  switch (type) {
    case FLOAT8OID:
      return plain([](Datum value) { return DatumGetFloat8(value); });
    case FLOAT4OID:
      return plain([](Datum value) -> double { return DatumGetFloat4(value); });
    case INT2OID:
      return plain([](Datum value) -> double { return DatumGetInt16(value); });
    case INT4OID:
      return plain([](Datum value) -> double { return DatumGetInt32(value); });
    case INT8OID:
      return plain([](Datum value) { return static_cast<double>(DatumGetInt64(value)); });
    case NUMERICOID:
      return plain(ReadNumeric);
    case MONEYOID:
      // Always two decimals, since an answer must not depend on lc_monetary.
      return plain([](Datum value) { return static_cast<double>(DatumGetInt64(value)) / 100; });
    case DATEOID:
      return NumberType{Unit::kDate, ReadDate};
    case TIMESTAMPOID:
      return NumberType{Unit::kTimestamp, ReadTimestamp};
    case TIMESTAMPTZOID:
      return NumberType{Unit::kTimestampUtc, ReadTimestamp};
    case TIMEOID:
      return NumberType{Unit::kTime, [](Datum value) { return Seconds(DatumGetTimeADT(value)); }};
    case TIMETZOID:
      return NumberType{Unit::kTime, ReadTimeInUtc};
    case INTERVALOID:
      return NumberType{Unit::kInterval, ReadInterval};
    default:
      return std::nullopt;
  }
}

}  // namespace granular
