#include "pg/guard.h"

#include <array>
#include <exception>
#include <new>

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "core/base/spelling.h"

extern "C" {
#include "mb/pg_wchar.h"
#include "miscadmin.h"

PG_MODULE_MAGIC;
PGDLLEXPORT void _PG_init();  // NOLINT(bugprone-reserved-identifier)
}

namespace granular {
namespace {

int SqlState(Fault fault) {
  switch (fault) {
    case Fault::kBadArgument:
      return ERRCODE_INVALID_PARAMETER_VALUE;
    case Fault::kBadData:
      return ERRCODE_DATA_EXCEPTION;
    case Fault::kUndefinedColumn:
      return ERRCODE_UNDEFINED_COLUMN;
    case Fault::kAmbiguousColumn:
      return ERRCODE_AMBIGUOUS_COLUMN;
    case Fault::kWrongType:
      return ERRCODE_DATATYPE_MISMATCH;
    case Fault::kDamagedValue:
      return ERRCODE_INVALID_TEXT_REPRESENTATION;
    case Fault::kOverLimit:
      return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
    case Fault::kInternal:
      break;
  }
  return ERRCODE_INTERNAL_ERROR;
}

// An exception's content in plain memory, which outlives the exception and needs no allocation.
class Report {
 public:
  void Set(int sql_state, std::string_view message, std::string_view hint = {}) {
    sql_state_ = sql_state;
    Copy(message, message_);
    Copy(hint, hint_);
  }

  [[noreturn]] void Raise() const {
    const char* message = InServerEncoding(message_);
    const char* hint = InServerEncoding(hint_);
    ereport(ERROR, errcode(sql_state_), errmsg_internal("%s", message),
            hint[0] != '\0' ? errhint("%s", hint) : 0);
  }

 private:
  using Text = std::array<char, 2048>;

  static void Copy(std::string_view text, Text& to) {
    to.at(Prefix(text, to.size() - 1).copy(to.data(), to.size())) = '\0';
  }

  static const char* InServerEncoding(const Text& text) {
    return pg_any_to_server(text.data(), static_cast<int>(strlen(text.data())), PG_UTF8);
  }

  int sql_state_ = 0;
  Text message_{};
  Text hint_{};
};

// Takes the error that is being handled off the server's stack. The copy needs memory, and its
// failure must not jump over C++ frames either.
ErrorData* TakeError(MemoryContext context) {
  static ErrorData out_of_memory = [] {
    ErrorData data{};
    data.elevel = ERROR;
    data.output_to_server = data.output_to_client = true;
    data.sqlerrcode = ERRCODE_OUT_OF_MEMORY;
    data.message = const_cast<char*>("out of memory");
    return data;
  }();
  ErrorData* volatile error = &out_of_memory;
  MemoryContextSwitchTo(context);
  PG_TRY();
  { error = CopyErrorData(); }
  PG_CATCH();
  { MemoryContextSwitchTo(context); }
  PG_END_TRY();
  FlushErrorState();
  return error;
}

void ThrowIfCancelled() {
  if (INTERRUPTS_PENDING_CONDITION()) CallServer([] { ProcessInterrupts(); });
}

}  // namespace

void RunServerCall(void (*call)(void*), void* argument) {
  MemoryContext context = CurrentMemoryContext;
  ErrorData* volatile error = nullptr;
  PG_TRY();
  { call(argument); }
  PG_CATCH();
  { error = TakeError(context); }
  PG_END_TRY();
  if (error != nullptr) throw ServerError{error};
}

Datum GuardEntry(Datum (*body)(FunctionCallInfo), FunctionCallInfo fcinfo) {
  static Report report;
  ErrorData* server_error = nullptr;
  try {
    return body(fcinfo);
  } catch (const ServerError& error) {
    server_error = error.data;
  } catch (const Error& error) {
    report.Set(SqlState(error.fault()), error.what(), error.hint());
  } catch (const std::bad_alloc&) {
    report.Set(ERRCODE_OUT_OF_MEMORY, "out of memory in granular",
               "Lower the option \"sample\", or use fewer columns.");
  } catch (const std::exception& error) {
    report.Set(ERRCODE_INTERNAL_ERROR, error.what());
  } catch (...) {
    report.Set(ERRCODE_INTERNAL_ERROR, "unknown exception in granular");
  }
  if (server_error != nullptr) ReThrowError(server_error);
  report.Raise();
}

}  // namespace granular

void _PG_init() {
  granular::cancel_hook = granular::ThrowIfCancelled;
  // The C library may allocate the state of exceptions on its first use, and aborts if it cannot.
  [[maybe_unused]] const volatile int exceptions = std::uncaught_exceptions();
}
