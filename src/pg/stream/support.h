#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pg/datum.h"
#include "pg/stream/wire.h"

extern "C" {
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/memutils.h"
}

namespace granular::stream {

// For the SQLSTATEs that concern the database rather than the core.
[[noreturn]] inline void Refuse(int sql_state, std::string_view message, std::string_view hint) {
  const char* server_message = ToCString(message);
  const char* server_hint = ToCString(hint);
  CallServer([&] {
    ereport(ERROR, errcode(sql_state), errmsg_internal("%s", server_message),
            errhint("%s", server_hint));
  });
  __builtin_unreachable();
}

// PostgreSQL trusts the encoding of every text that it is given.
inline std::string_view VerifiedUtf8(std::string_view stored) {
  if (!pg_verify_mbstr(PG_UTF8, stored.data(), static_cast<int>(stored.size()), /*noError=*/true)) {
    FailDamaged("a text is not in UTF-8");
  }
  return stored;
}

inline Datum TextArrayDatum(std::span<const std::string> texts) {
  std::vector<Datum> elements;
  for (const std::string& text : texts) elements.push_back(TextDatum(text));
  return CallServer([&] {
    return PointerGetDatum(construct_array(elements.data(), static_cast<int>(elements.size()),
                                           TEXTOID, -1, false, TYPALIGN_INT));
  });
}

// Frees what `work` allocates from PostgreSQL. After an error that is left to the abort, since the
// error itself is in there.
template <class Work>
void InScratchMemory(const Work& work) {
  MemoryContext scratch = CallServer([] {
    return AllocSetContextCreateInternal(CurrentMemoryContext, "granular stream",
                                         ALLOCSET_DEFAULT_SIZES);
  });
  MemoryContext previous = MemoryContextSwitchTo(scratch);
  work();
  MemoryContextSwitchTo(previous);
  MemoryContextDelete(scratch);
}

}  // namespace granular::stream
