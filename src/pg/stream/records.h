#pragma once

#include <optional>
#include <string>

#include "pg/stream/watermark.h"

// The entries of a stream's table. This is a released format: each starts with its version, and
// later releases must go on reading it. docs/streams.md describes the table.
namespace granular::stream {

// The state of the common lane.
struct Totals {
  std::optional<Entry> entry;
  Watermark mark;
  int64_t keys = 0;
  int64_t rows_seen = 0;
  int64_t rows_skipped = 0;
  int64_t rows_over_limit = 0;
  int64_t last_event = 0;
  int64_t last_expired_event = 0;
};

Totals LoadTotals(Store& store);
void SaveTotals(Store& store, const Totals& totals);

// The state of a key's lane.
struct KeyModel {
  std::optional<Entry> entry;
  Watermark mark;
  std::string key;
  Evolver evolver;
};

KeyModel LoadKeyModel(const Stream& stream, Store& store, const Entry& entry);
void SaveKeyModel(Store& store, const KeyModel& model);

// Of a lane's state, without reading the rest of it.
Watermark LoadWatermark(Store& store, Lane lane);

// `rows` were written by PutRow.
void Enqueue(Store& store, Lane lane, std::string_view rows);
void VisitQueued(Store& store, const Entry& entry, const RowVisitor& visit);

struct StreamEvent {
  int64_t at = 0;
  EventKind kind = EventKind::kAnomaly;
  int64_t cluster_id = 0;
  int64_t other_id = 0;
  std::optional<double> score;
  std::string key;
  std::string row_key;
  std::string reason;
};

StreamEvent LoadEvent(Store& store, const Entry& entry);
void SaveEvent(Store& store, int64_t id, const StreamEvent& event);

}  // namespace granular::stream
