// The function behind a stream's triggers. It only notes rows; transaction.cpp passes them on.
#include <map>

#include "pg/stream/row_capturer.h"
#include "pg/stream/support.h"
#include "pg/stream/transaction.h"

extern "C" {
#include "access/htup_details.h"
#include "catalog/pg_am.h"
#include "commands/trigger.h"
#include "utils/rel.h"
}

namespace granular::stream {
namespace {

// What one trigger on one table or partition feeds.
struct Tap {
  StreamPointer stream;
  std::optional<RowCapturer> capturer;  // none if the stream takes no rows
};

// Anyone may attach the function to a table of their own. A trigger feeds only a stream of the
// table that it was created on, and its name, unique on that table, says which.
Tap* TapFor(const TriggerData& call, std::string_view prefix) {
  static std::map<Oid, Tap> taps;
  const std::string_view name = call.tg_trigger->tgname;
  if (!name.starts_with(prefix)) return nullptr;
  const Oid trigger = call.tg_trigger->tgoid;
  auto found = taps.find(trigger);
  if (found == taps.end() || found->second.stream->stale) {
    std::erase_if(taps, [](const auto& entry) { return entry.second.stream->stale; });
    Tap tap{LookUpStream(SourceOfTrigger(trigger), std::string(name.substr(prefix.size()))), {}};
    if (tap.stream->problem.empty() && !tap.stream->mirrored) {
      tap.capturer.emplace(*tap.stream, RelationGetDescr(call.tg_relation));
    }
    found = taps.insert_or_assign(trigger, std::move(tap)).first;
  }
  return found->second.capturer ? &found->second : nullptr;
}

// Null for a foreign table, whose rows carry no command ids.
HeapTupleHeader StoredRow(const TriggerData& call) {
  return call.tg_relation->rd_rel->relam == HEAP_TABLE_AM_OID ? call.tg_trigtuple->t_data : nullptr;
}

// An UPDATE that moves a row to another partition fires the triggers of a delete and then those of
// an insert. Only the deleted row shows that it was a move.
void NoteDelete(const TriggerData& call) {
  HeapTupleHeader row = StoredRow(call);
  if (row == nullptr || !HeapTupleHeaderIndicatesMovedPartitions(row)) return;
  if (const Tap* tap = TapFor(call, kMovesPrefix)) {
    std::vector<CommandId>& moving = CapturedFor(tap->stream).moving;
    const CommandId command = HeapTupleHeaderGetCmax(row);
    if (moving.empty() || moving.back() != command) moving.push_back(command);
  }
}

void NoteInsert(const TriggerData& call) {
  Tap* tap = TapFor(call, kStreamPrefix);
  if (tap == nullptr) return;
  Captured& captured = CapturedFor(tap->stream);
  if (!captured.moving.empty()) {
    HeapTupleHeader row = StoredRow(call);
    if (row != nullptr && std::erase(captured.moving, HeapTupleHeaderGetCmin(row)) > 0) return;
  }
  captured.rows.Append(tap->capturer->Capture(call.tg_trigslot));
}

Datum Fire(FunctionCallInfo fcinfo) {
  const auto* call = reinterpret_cast<const TriggerData*>(fcinfo->context);
  if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_AFTER(call->tg_event)) {
    Refuse(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED,
           "granular._stream_trigger must be fired as an AFTER trigger",
           "Use granular.create_stream.");
  }
  if (TRIGGER_FIRED_FOR_ROW(call->tg_event)) {
    if (TRIGGER_FIRED_BY_INSERT(call->tg_event)) NoteInsert(*call);
    if (TRIGGER_FIRED_BY_DELETE(call->tg_event)) NoteDelete(*call);
  }
  return PointerGetDatum(nullptr);
}

}  // namespace

GRANULAR_ENTRY(stream_trigger, Fire)

}  // namespace granular::stream
