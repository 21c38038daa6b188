// The type granular.sketch, whose value is a sketch's stored form, and the aggregate that merges
// it.
#include "core/table/sketch.h"
#include "pg/datum.h"
#include "pg/memory.h"

extern "C" {
#include "common/base64.h"
#include "utils/expandeddatum.h"
#include "utils/memutils.h"
}

namespace granular {
namespace {

#if PG_VERSION_NUM >= 180000
using Base64Byte = uint8;
#else
using Base64Byte = char;
#endif

Datum CheckedDatum(std::string_view bytes) {
  Sketch(std::pmr::new_delete_resource()).Load(bytes);
  return BytesDatum(bytes);
}

Datum In(FunctionCallInfo fcinfo) {
  const std::string_view text = PG_GETARG_CSTRING(0);
  const auto room = static_cast<int>(text.size() / 4 * 3 + 3);
  std::string bytes(room, '\0');
  const int size = pg_b64_decode(text.data(), static_cast<int>(text.size()),
                                 reinterpret_cast<Base64Byte*>(bytes.data()), room);
  RequireOfSketch(size >= 0, "its text must be base64, on one line");
  bytes.resize(size);
  return CheckedDatum(bytes);
}

Datum Out(FunctionCallInfo fcinfo) {
  const std::string_view bytes = BytesOf(PG_GETARG_DATUM(0));
  return CallServer([&] {
    const size_t size = (bytes.size() + 2) / 3 * 4;
    auto* text = static_cast<char*>(palloc(size + 1));
    const int length = pg_b64_encode(reinterpret_cast<const Base64Byte*>(bytes.data()),
                                     static_cast<int>(bytes.size()), text, static_cast<int>(size));
    text[std::max(length, 0)] = '\0';
    return CStringGetDatum(text);
  });
}

Datum Receive(FunctionCallInfo fcinfo) { return CheckedDatum(ReceivedBytes(PG_GETARG_DATUM(0))); }

Datum Send(FunctionCallInfo fcinfo) { return BytesDatum(BytesOf(PG_GETARG_DATUM(0))); }

// The state of `merge` has the type itself, so that Citus can send it between servers. Between
// steps it is one of PostgreSQL's expanded values, or each step would write it out and read it
// back.
struct Expanded : ExpandedObjectHeader {
  explicit Expanded(MemoryContext context) : ExpandedObjectHeader(), memory(context) {}

  ContextMemory memory;
  Sketch sketch{&memory};
  std::pmr::string stored{&memory};  // empty until it is asked for
};

Datum Store(FunctionCallInfo fcinfo) {
  auto* state = reinterpret_cast<Expanded*>(PG_GETARG_POINTER(0));
  if (state->stored.empty()) state->stored = state->sketch.Save();
  PG_RETURN_VOID();
}

// PostgreSQL calls this itself, so it needs the guard of an entry point.
Size FlatSize(ExpandedObjectHeader* header) {
  auto* state = static_cast<Expanded*>(header);
  DirectFunctionCall1([](FunctionCallInfo call) { return GuardEntry(Store, call); },
                      PointerGetDatum(state));
  return VARHDRSZ + state->stored.size();
}

void Flatten(ExpandedObjectHeader* header, void* result, Size size) {
  SET_VARSIZE(result, size);
  static_cast<Expanded*>(header)->stored.copy(VARDATA(result), size - VARHDRSZ);
}

const ExpandedObjectMethods kMethods = {FlatSize, Flatten};

// The first argument in a form that may be changed.
Expanded* MergeState(FunctionCallInfo fcinfo) {
  const Datum argument = PG_GETARG_DATUM(0);
  if (VARATT_IS_EXTERNAL_EXPANDED_RW(AsVarlena(argument))) {
    ExpandedObjectHeader* header = DatumGetEOHP(argument);
    if (header->eoh_methods == &kMethods) return static_cast<Expanded*>(header);
  }
  MemoryContext parent = nullptr;
  if (AggCheckCallContext(fcinfo, &parent) == 0) parent = CurrentMemoryContext;
  MemoryContext context = CallServer(
      [&] { return AllocSetContextCreate(parent, "granular sketch", ALLOCSET_START_SMALL_SIZES); });
  auto* state = new (CallServer([&] { return MemoryContextAlloc(context, sizeof(Expanded)); }))
      Expanded(context);
  EOH_init_header(state, &kMethods, context);
  state->sketch.Load(BytesOf(argument));
  return state;
}

Datum MergeStep(FunctionCallInfo fcinfo) {
  Sketch other(std::pmr::new_delete_resource());
  other.Load(BytesOf(PG_GETARG_DATUM(1)));
  Expanded* state = MergeState(fcinfo);
  state->stored.clear();
  state->sketch.Merge(other);
  return EOHPGetRWDatum(state);
}

}  // namespace

GRANULAR_ENTRY(sketch_in, In)
GRANULAR_ENTRY(sketch_out, Out)
GRANULAR_ENTRY(sketch_recv, Receive)
GRANULAR_ENTRY(sketch_send, Send)
GRANULAR_ENTRY(merge_step, MergeStep)

}  // namespace granular
