#pragma once

#include <optional>
#include <string_view>

#include "pg/guard.h"

// The core speaks UTF-8, whatever the database does. Views are into the argument or into the
// current memory context.
namespace granular {

inline varlena* AsVarlena(Datum datum) {
  return reinterpret_cast<varlena*>(DatumGetPointer(datum));
}

// The content of a variable-length value, fetched and decompressed if need be.
inline std::string_view BytesOf(Datum datum) {
  varlena* value = AsVarlena(datum);
  if (VARATT_IS_COMPRESSED(value) || VARATT_IS_EXTERNAL(value)) {
    value = CallServer([&] { return pg_detoast_datum_packed(value); });
  }
  return {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

std::string_view ToUtf8(std::string_view server_text);
inline std::string_view TextOf(Datum text) { return ToUtf8(BytesOf(text)); }
std::string_view JsonOf(Datum jsonb);

// All that is left of the buffer that a type's receive function is given.
std::string_view ReceivedBytes(Datum buffer);

Datum BytesDatum(std::string_view bytes);
char* ToCString(std::string_view utf8);
Datum TextDatum(std::string_view utf8);
Datum JsonbDatum(std::string_view json);

inline NullableDatum Present(Datum datum) { return {datum, false}; }
inline constexpr NullableDatum kNull{0, true};

inline NullableDatum NumberDatum(std::optional<double> number) {
  return number ? Present(Float8GetDatum(*number)) : kNull;
}

inline NullableDatum IdDatum(std::optional<int64_t> id) {
  return id ? Present(Int64GetDatum(*id)) : kNull;
}

inline NullableDatum LabelDatum(std::optional<std::string_view> label) {
  return label ? Present(TextDatum(*label)) : kNull;
}

inline Datum Return(FunctionCallInfo fcinfo, NullableDatum result) {
  fcinfo->isnull = result.isnull;
  return result.value;
}

}  // namespace granular
