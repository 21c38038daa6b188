#pragma once

#include "core/base/error.h"
#include "pg/datum.h"
#include "pg/memory.h"

namespace granular {

// What parallel aggregates have in common. A Value takes all its memory from the resource that it
// is made with, and has Merge, Save and Load.
template <class Value>
class Aggregate {
 public:
  // Lives in a memory context, and is freed with it.
  struct State {
    explicit State(MemoryContext context) : memory(context) {}

    ContextMemory memory;
    Value value{&memory};
  };

  // The first argument, or a new state if that is NULL.
  static State* GroupState(FunctionCallInfo fcinfo) {
    if (State* state = StateArgument(fcinfo, 0)) return state;
    MemoryContext context = nullptr;
    GRANULAR_CHECK(AggCheckCallContext(fcinfo, &context) != 0);
    return NewState(context);
  }

  static Datum Combine(FunctionCallInfo fcinfo) {
    State* state = GroupState(fcinfo);
    if (const State* other = StateArgument(fcinfo, 1)) state->value.Merge(other->value);
    PG_RETURN_POINTER(state);
  }

  static Datum Serialize(FunctionCallInfo fcinfo) {
    return BytesDatum(GroupState(fcinfo)->value.Save());
  }

  static Datum Deserialize(FunctionCallInfo fcinfo) {
    GRANULAR_CHECK(AggCheckCallContext(fcinfo, nullptr) != 0);
    State* state = NewState(CurrentMemoryContext);
    state->value.Load(BytesOf(PG_GETARG_DATUM(0)));
    PG_RETURN_POINTER(state);
  }

 private:
  static State* NewState(MemoryContext context) {
    return new (CallServer([&] { return MemoryContextAlloc(context, sizeof(State)); }))
        State(context);
  }

  static State* StateArgument(FunctionCallInfo fcinfo, int argument) {
    return PG_ARGISNULL(argument) ? nullptr : reinterpret_cast<State*>(PG_GETARG_POINTER(argument));
  }
};

}  // namespace granular
