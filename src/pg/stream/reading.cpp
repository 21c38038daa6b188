// The functions that read a stream. They write nothing, so they work on a standby.
#include <set>

#include "core/base/bounded_cache.h"
#include "core/model/evolving.h"
#include "pg/memory.h"
#include "pg/model_value.h"
#include "pg/result_set.h"
#include "pg/stream/access.h"
#include "pg/stream/keys.h"
#include "pg/stream/replay.h"
#include "pg/stream/support.h"
#include "pg/stream/transaction.h"

extern "C" {
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"
}

namespace granular::stream {
namespace {

constexpr size_t kAnswerCacheBytes = size_t{32} << 20;

RowFeed OwnRowsOf(const Stream& stream, std::optional<Lane> lane = {}) {
  return [&stream, lane](const RowVisitor& visit) {
    const RowLog* rows = OwnRows(stream);
    if (rows == nullptr) return;
    rows->Visit([&](const CapturedRow& row) {
      if (!lane || row.lane() == lane) visit(row);
    });
  };
}

// Gives the current model of each of the lanes that has one.
void VisitModels(const Stream& stream, Store& store, std::span<const Lane> lanes,
                 const RowFeed& own_rows, const ModelVisitor& visit) {
  std::set<Lane> unchanged(lanes.begin(), lanes.end());
  Replay(stream, store, Replay::Mode::kRead).Run(lanes, own_rows, [&](const KeyModel& model) {
    unchanged.erase(LaneOf(model.key));
    visit(model);
  });
  for (const Lane lane : unchanged) {
    const std::optional<Entry> entry = store.Newest(lane, Part::kState);
    if (entry) visit(LoadKeyModel(stream, store, *entry));
  }
}

// The bytes of the value, or none for NULL.
std::optional<std::string> CurrentModel(Oid source, const std::string& name, NullableDatum json) {
  std::optional<std::string> bytes;
  ReadStream(source, name, [&](const Stream& stream, Store& store) {
    if (json.isnull && !stream.per.empty()) return;
    const std::optional<std::string> key = json.isnull ? "" : KeyFromJsonb(json.value, stream.per);
    if (!key) return;
    const Lane lane = LaneOf(*key);
    VisitModels(stream, store, {&lane, 1}, OwnRowsOf(stream, lane), [&](const KeyModel& model) {
      if (model.key == *key) bytes = BytesOf(ModelDatum(ModelOf(model.evolver)));
    });
  });
  return bytes;
}

// Changes whenever a stream could look different to this call site. Two snapshots with one xmax
// and as many running transactions see the same commits.
std::string Circumstances() {
  const Snapshot snapshot = GetActiveSnapshot();
  return fmt::format("{} {} {} {} {} {} {}", snapshot->xmax, snapshot->xcnt, snapshot->subxcnt,
                     GetCurrentCommandId(false), GetCurrentStatementStartTimestamp(), GetUserId(),
                     OwnRowsVersion());
}

// A query may ask for a model once for each of its rows.
struct Answers {
  std::string circumstances;
  BoundedCache<std::optional<std::string>> models{kAnswerCacheBytes};
};

Datum StreamModel(FunctionCallInfo fcinfo) {
  const std::string name = NameArgument(fcinfo);
  const NullableDatum key = fcinfo->args[1];
  auto& answers = CallSiteState<Answers>(fcinfo);
  if (std::string now = Circumstances(); now != answers.circumstances) {
    answers.models.Clear();
    answers.circumstances = std::move(now);
  }
  const std::string question = name + '\0' + std::string(key.isnull ? "" : BytesOf(key.value));
  const std::optional<std::string>* model = answers.models.Find(question);
  if (model == nullptr) {
    const std::optional<std::string> bytes = CurrentModel(SourceOfStream(name), name, key);
    model = &answers.models.Insert(question, bytes, 128 + (bytes ? bytes->size() : 0));
  }
  return Return(fcinfo, *model ? Present(BytesDatum(**model)) : kNull);
}

Datum StreamModels(FunctionCallInfo fcinfo) {
  const ResultSet result(fcinfo);
  const std::string name = NameArgument(fcinfo);
  ReadStream(SourceOfStream(name), name, [&](const Stream& stream, Store& store) {
    VisitModels(stream, store, store.Lanes(), OwnRowsOf(stream), [&](const KeyModel& model) {
      InScratchMemory([&] {
        result.Add({Present(KeyToJsonb(model.key, stream.per)),
                    Present(ModelDatum(ModelOf(model.evolver)))});
      });
    });
  });
  PG_RETURN_VOID();
}

NullableDatum IdOrNull(int64_t id) { return id == 0 ? kNull : Present(Int64GetDatum(id)); }

void AddEvent(const ResultSet& result, const Stream& stream, int64_t id, const StreamEvent& event) {
  InScratchMemory([&] {
    result.Add({IdOrNull(id), Present(KeyToJsonb(event.key, stream.per)),
                Present(TimestampTzGetDatum(event.at)),
                Present(TextDatum(NamesOf(event.kind)[static_cast<int>(event.kind)])),
                IdOrNull(event.cluster_id), IdOrNull(event.other_id),
                event.row_key.empty() ? kNull : Present(KeyToJsonb(event.row_key, stream.row_key)),
                NumberDatum(event.score), Present(TextDatum(event.reason))});
  });
}

void AddSettledEvents(const ResultSet& result, const Stream& stream, Store& store, int64_t after) {
  if (after == INT64_MAX) return;
  store.List(kCommonLane, Part::kEvent, after + 1, INT64_MAX, [&](std::vector<Entry>& batch) {
    for (const Entry& entry : batch) {
      AddEvent(result, stream, entry.position, LoadEvent(store, entry));
    }
  });
}

void AddEventsAfter(const ResultSet& result, const Stream& stream, Store& store, int64_t after) {
  const int64_t last_expired = LoadTotals(store).last_expired_event;
  if (std::max<int64_t>(after, 0) < last_expired) {
    Refuse(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
           fmt::format("stream {} no longer keeps all events after {}", stream.QuotedName(), after),
           fmt::format("Go on after {}. Poll more often, or raise the option \"keep_events\".",
                       last_expired));
  }
  AddSettledEvents(result, stream, store, after);
}

void AddNewestEvents(const ResultSet& result, const Stream& stream, Store& store) {
  Replay replay(stream, store, Replay::Mode::kRead);
  replay.Run(store.Lanes(), OwnRowsOf(stream));
  AddSettledEvents(result, stream, store,
                   replay.totals().last_event + Count(replay.events()) - stream.keep_events);
  for (const Replay::PendingEvent& pending : replay.events()) {
    AddEvent(result, stream, 0, pending.event);
  }
}

Datum StreamEvents(FunctionCallInfo fcinfo) {
  const ResultSet result(fcinfo);
  const std::string name = NameArgument(fcinfo);
  ReadStream(SourceOfStream(name), name, [&](const Stream& stream, Store& store) {
    if (PG_ARGISNULL(1)) {
      AddNewestEvents(result, stream, store);
    } else {
      AddEventsAfter(result, stream, store, PG_GETARG_INT64(1));
    }
  });
  PG_RETURN_VOID();
}

Datum StreamSource(FunctionCallInfo fcinfo) {
  return ObjectIdGetDatum(SourceOfStream(NameArgument(fcinfo)));
}

NullableDatum NamesDatum(std::span<const SqlField> columns) {
  std::vector<std::string> names;
  for (const SqlField& column : columns) names.push_back(column.field.name);
  return names.empty() ? kNull : Present(TextArrayDatum(names));
}

// Needs no rights: the catalogs show anyone as much.
Datum StreamDescription(FunctionCallInfo fcinfo) {
  const ResultSet result(fcinfo);
  const StreamPointer stream = LookUpStream(PG_GETARG_OID(1), NameArgument(fcinfo));
  result.Add({NamesDatum(stream->inputs), NamesDatum(stream->per),
              stream->problem.empty() ? kNull : Present(TextDatum(stream->problem))});
  PG_RETURN_VOID();
}

Datum StreamCounts(FunctionCallInfo fcinfo) {
  const ResultSet result(fcinfo);
  ReadStream(PG_GETARG_OID(1), NameArgument(fcinfo), [&](const Stream& stream, Store& store) {
    Replay replay(stream, store, Replay::Mode::kRead);
    replay.Run(store.Lanes(), OwnRowsOf(stream));
    const Totals& totals = replay.totals();
    result.Add({Present(Int64GetDatum(totals.keys)), Present(Int64GetDatum(totals.rows_seen)),
                Present(Int64GetDatum(totals.rows_skipped)),
                Present(Int64GetDatum(totals.rows_over_limit))});
  });
  PG_RETURN_VOID();
}

}  // namespace

GRANULAR_ENTRY(stream_model, StreamModel)
GRANULAR_ENTRY(stream_models, StreamModels)
GRANULAR_ENTRY(stream_events, StreamEvents)
GRANULAR_ENTRY(stream_source, StreamSource)
GRANULAR_ENTRY(stream_description, StreamDescription)
GRANULAR_ENTRY(stream_counts, StreamCounts)

}  // namespace granular::stream
