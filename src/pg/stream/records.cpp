#include "pg/stream/records.h"

#include <cmath>

#include "core/base/limits.h"
#include "pg/stream/support.h"

namespace granular::stream {
namespace {

constexpr uint8_t kFormat = 1;

std::string NewRecord() { return {static_cast<char>(kFormat)}; }

WireReader OpenRecord(std::string_view bytes) {
  WireReader reader(bytes);
  if (reader.Get<uint8_t>() != kFormat) FailDamaged("an entry is in an unknown format");
  return reader;
}

void ReplaceState(Store& store, Lane lane, const std::optional<Entry>& old,
                  std::string_view bytes) {
  if (old) store.Delete(*old);
  store.Insert(lane, Part::kState, old ? old->position + 1 : 1, bytes);
}

template <class T>
auto CountsOf(T& totals) {
  return std::array{&totals.keys,         &totals.rows_seen,
                    &totals.rows_skipped, &totals.rows_over_limit,
                    &totals.last_event,   &totals.last_expired_event};
}

}  // namespace

Totals LoadTotals(Store& store) {
  Totals totals;
  totals.entry = store.Newest(kCommonLane, Part::kState);
  if (!totals.entry) return totals;
  const std::string bytes = store.Read(*totals.entry);
  WireReader reader = OpenRecord(bytes);
  totals.mark = GetWatermark(reader, *totals.entry);
  for (int64_t* count : CountsOf(totals)) {
    *count = reader.Get<int64_t>();
    if (*count < 0 || *count > kMaxCount) FailDamaged("a count is out of range");
  }
  return totals;
}

void SaveTotals(Store& store, const Totals& totals) {
  std::string bytes = NewRecord();
  PutWatermark(bytes, totals.mark);
  for (const int64_t* count : CountsOf(totals)) Put(bytes, *count);
  ReplaceState(store, kCommonLane, totals.entry, bytes);
}

KeyModel LoadKeyModel(const Stream& stream, Store& store, const Entry& entry) {
  const std::string bytes = store.Read(entry);
  WireReader reader = OpenRecord(bytes);
  KeyModel model{entry, GetWatermark(reader, entry), std::string(reader.Text()), *stream.blank};
  model.evolver.Load(reader.rest());
  return model;
}

void SaveKeyModel(Store& store, const KeyModel& model) {
  std::string bytes = NewRecord();
  PutWatermark(bytes, model.mark);
  PutText(bytes, model.key);
  bytes += model.evolver.Save();
  ReplaceState(store, LaneOf(model.key), model.entry, bytes);
}

Watermark LoadWatermark(Store& store, Lane lane) {
  const std::optional<Entry> entry = store.Newest(lane, Part::kState);
  if (!entry) return {};
  const std::string bytes = store.Read(*entry, kMaxWatermarkBytes);
  WireReader reader = OpenRecord(bytes);
  return GetWatermark(reader, *entry);
}

void Enqueue(Store& store, Lane lane, std::string_view rows) {
  store.Insert(lane, Part::kQueue, OwnPosition(), NewRecord().append(rows));
}

void VisitQueued(Store& store, const Entry& entry, const RowVisitor& visit) {
  const std::string bytes = store.Read(entry);
  for (WireReader reader = OpenRecord(bytes); !reader.rest().empty();) visit(GetRow(reader));
}

StreamEvent LoadEvent(Store& store, const Entry& entry) {
  const std::string bytes = store.Read(entry);
  WireReader reader = OpenRecord(bytes);
  StreamEvent event;
  event.at = reader.Get<int64_t>();
  const auto kind = reader.Get<uint8_t>();
  if (kind >= NamesOf(event.kind).size()) FailDamaged("an event is of an unknown kind");
  event.kind = static_cast<EventKind>(kind);
  event.cluster_id = reader.Get<int64_t>();
  event.other_id = reader.Get<int64_t>();
  if (const auto score = reader.Get<double>(); !std::isnan(score)) event.score = score;
  event.key = reader.Text();
  event.row_key = reader.Text();
  event.reason = VerifiedUtf8(reader.Text());
  return event;
}

void SaveEvent(Store& store, int64_t id, const StreamEvent& event) {
  std::string bytes = NewRecord();
  Put(bytes, event.at);
  Put(bytes, static_cast<uint8_t>(event.kind));
  Put(bytes, event.cluster_id);
  Put(bytes, event.other_id);
  Put(bytes, event.score.value_or(kNaN));
  PutText(bytes, event.key);
  PutText(bytes, event.row_key);
  PutText(bytes, event.reason);
  store.Insert(kCommonLane, Part::kEvent, id, bytes);
}

}  // namespace granular::stream
