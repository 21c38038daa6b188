#pragma once

#include <type_traits>

#include "pg/server.h"

// The only two places where C++ exceptions and PostgreSQL's longjmp meet.
namespace granular {

// A PostgreSQL error on its way through C++ frames. It must reach GuardEntry, or be replaced by
// another exception: the transaction can only abort from here.
struct ServerError {
  ErrorData* data;
};

void RunServerCall(void (*call)(void*), void* argument);

// Outward: every call to PostgreSQL that can raise an error goes through this. A longjmp may leave
// `call`, so it must neither throw nor own anything with a destructor.
template <class Call>
auto CallServer(Call call) {
  using Result = decltype(call());
  if constexpr (std::is_void_v<Result>) {
    RunServerCall([](void* callable) { (*static_cast<Call*>(callable))(); }, &call);
  } else {
    static_assert(std::is_trivially_destructible_v<Result>);
    Result result{};
    CallServer([&] { result = call(); });
    return result;
  }
}

// Inward: runs the body of a SQL function, and turns any exception into a PostgreSQL error once all
// C++ objects are gone.
Datum GuardEntry(Datum (*body)(FunctionCallInfo), FunctionCallInfo fcinfo);

}  // namespace granular

// Defines the C entry point granular_<name>.
#define GRANULAR_ENTRY(name, ...)                                                     \
  extern "C" {                                                                        \
  PGDLLEXPORT Datum granular_##name(PG_FUNCTION_ARGS);                                \
  PG_FUNCTION_INFO_V1(granular_##name);                                               \
  Datum granular_##name(PG_FUNCTION_ARGS) { return GuardEntry(__VA_ARGS__, fcinfo); } \
  }
