// flush_stream and reset_stream.
#include "core/base/limits.h"
#include "pg/stream/access.h"
#include "pg/stream/keys.h"
#include "pg/stream/replay.h"
#include "pg/stream/support.h"
#include "pg/stream/transaction.h"

extern "C" {
#include "utils/inval.h"
}

namespace granular::stream {
namespace {

void Settle(const Stream& stream, Store& store, std::span<const Lane> lanes) {
  Replay(stream, store, Replay::Mode::kSettle).Run(lanes, [](const RowVisitor&) {});
}

Datum FlushStream(FunctionCallInfo fcinfo) {
  const std::string name = NameArgument(fcinfo);
  ChangeStream(SourceOfStream(name), name, Right::kReader,
               [](const Stream& stream, Store& store) { Settle(stream, store, store.Lanes()); });
  PG_RETURN_VOID();
}

void DeleteWhere(Store& store, Lane lane, Part part,
                 const std::function<bool(const Entry&)>& condition) {
  store.List(lane, part, INT64_MIN, INT64_MAX, [&](std::vector<Entry>& batch) {
    for (const Entry& entry : batch) {
      PollCancel();
      if (condition(entry)) store.Delete(entry);
    }
  });
}

// Decodes no model and no row, so that it is the remedy for damaged ones.
void ForgetAll(Store& store) {
  Totals totals;
  try {
    totals.last_event = LoadTotals(store).last_event;
  } catch (const Error&) {
    const std::optional<Entry> newest = store.Newest(kCommonLane, Part::kEvent);
    totals.last_event = newest ? std::clamp<int64_t>(newest->position, 0, kMaxCount) : 0;
  }
  std::vector<Lane> lanes = store.Lanes();
  lanes.push_back(kCommonLane);
  for (const Lane lane : lanes) {
    for (const Part part : {Part::kState, Part::kQueue, Part::kEvent}) {
      DeleteWhere(store, lane, part, [](const Entry&) { return true; });
    }
  }
  SaveTotals(store, totals);
}

void ForgetKey(const Stream& stream, Store& store, Lane lane) {
  const std::optional<Entry> entry = store.Newest(lane, Part::kState);
  if (!entry) return;
  const KeyModel model = LoadKeyModel(stream, store, *entry);
  Totals totals = LoadTotals(store);
  --totals.keys;
  totals.rows_seen -= model.evolver.rows_seen();
  totals.rows_skipped -= model.evolver.rows_skipped();
  store.Delete(*entry);
  DeleteWhere(store, kCommonLane, Part::kEvent,
              [&](const Entry& event) { return LoadEvent(store, event).key == model.key; });
  SaveTotals(store, totals);
}

Datum ResetStream(FunctionCallInfo fcinfo) {
  const std::string name = NameArgument(fcinfo);
  ChangeStream(SourceOfStream(name), name, Right::kOwner, [&](const Stream& stream, Store& store) {
    std::optional<Lane> lane;
    if (PG_ARGISNULL(1)) {
      ForgetAll(store);
    } else if (const auto key = KeyFromJsonb(PG_GETARG_DATUM(1), stream.per)) {
      lane = LaneOf(*key);
      // Its pending rows may share entries with those of other keys.
      Settle(stream, store, {&*lane, 1});
      WithLatestStore(stream, [&](Store& settled) { ForgetKey(stream, settled, *lane); });
    } else {
      return;
    }
    if (RowLog* rows = OwnRows(stream)) rows->Forget(lane);
    // Other backends remember which keys have models.
    CallServer([&] { CacheInvalidateRelcacheByRelid(stream.table); });
  });
  PG_RETURN_VOID();
}

}  // namespace

GRANULAR_ENTRY(flush_stream, FlushStream)
GRANULAR_ENTRY(reset_stream, ResetStream)

}  // namespace granular::stream
