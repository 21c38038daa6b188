#include "pg/datum.h"

extern "C" {
#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"
}

namespace granular {
namespace {

// Both conversions return their argument if there is nothing to do, else a C string.
std::string_view Convert(std::string_view text, char* (*convert)(const char*, int, int)) {
  if (GetDatabaseEncoding() == PG_UTF8 || text.empty()) return text;
  const char* converted =
      CallServer([&] { return convert(text.data(), static_cast<int>(text.size()), PG_UTF8); });
  return converted == text.data() ? text : converted;
}

}  // namespace

std::string_view ToUtf8(std::string_view server_text) {
  return Convert(server_text, pg_server_to_any);
}

std::string_view JsonOf(Datum jsonb) {
  return ToUtf8(CallServer([&] { return DatumGetCString(DirectFunctionCall1(jsonb_out, jsonb)); }));
}

std::string_view ReceivedBytes(Datum buffer) {
  auto* message = reinterpret_cast<StringInfo>(DatumGetPointer(buffer));
  const int size = message->len - message->cursor;
  return {CallServer([&] { return pq_getmsgbytes(message, size); }), static_cast<size_t>(size)};
}

Datum BytesDatum(std::string_view bytes) {
  return CallServer([&] {
    auto* value = static_cast<varlena*>(palloc(VARHDRSZ + bytes.size()));
    SET_VARSIZE(value, VARHDRSZ + bytes.size());
    bytes.copy(VARDATA(value), bytes.size());
    return PointerGetDatum(value);
  });
}

char* ToCString(std::string_view utf8) {
  const std::string_view text = Convert(utf8, pg_any_to_server);
  return CallServer([&] { return pnstrdup(text.data(), text.size()); });
}

Datum TextDatum(std::string_view utf8) { return BytesDatum(Convert(utf8, pg_any_to_server)); }

Datum JsonbDatum(std::string_view json) {
  const char* text = ToCString(json);
  return CallServer([&] { return DirectFunctionCall1(jsonb_in, CStringGetDatum(text)); });
}

}  // namespace granular
