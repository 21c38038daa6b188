#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "pg/stream/records.h"

namespace granular::stream {

using RowFeed = std::function<void(const RowVisitor&)>;
using ModelVisitor = std::function<void(const KeyModel&)>;

size_t QueuedBytes(Store& store, Lane lane, const Watermark& mark);

// Brings models up to date with their pending rows. Reading and settling both go through here, so a
// read shows exactly what settling would store.
//
// A key learns its rows in the common lane, then those in its own, then the transaction's. Only so
// many models are in memory at once; the other keys wait for another pass over the rows.
class Replay {
 public:
  enum class Mode {
    kRead,
    kSettle,    // also stores the result, and empties the queues; needs the lock for settling
    kBackfill,  // settles, and raises no events
  };

  Replay(const Stream& stream, Store& store, Mode mode);

  // Replays the common lane, the given lanes, and `own_rows` along with their lanes. `visit`, if
  // given, gets each model that learned a row.
  void Run(std::span<const Lane> lanes, const RowFeed& own_rows, const ModelVisitor& visit = {});

  const Totals& totals() const { return totals_; }

  struct PendingEvent {
    int64_t order;
    StreamEvent event;
  };
  // The newest, up to keep_events, and in the order of their ids to be.
  const std::vector<PendingEvent>& events() const { return events_; }

 private:
  struct OpenModel {
    KeyModel model;
    bool drained = false;
    int64_t latest = 0;  // time of a row
  };

  bool settling() const { return mode_ != Mode::kRead; }
  OpenModel* ModelFor(const CapturedRow& row);
  void Learn(OpenModel& open, const CapturedRow& row);
  void Drain(Lane lane, const Watermark& mark);
  void DrainKey(Lane lane);
  void TrimEvents();
  void SaveEvents();

  const Stream& stream_;
  Store& store_;
  Mode mode_;
  Totals totals_;
  size_t most_open_;

  bool first_pass_ = true;
  bool changed_ = false;
  std::unordered_map<Lane, OpenModel> open_;
  std::unordered_set<Lane> waiting_;

  std::vector<PendingEvent> events_;
  int64_t events_dropped_ = 0;
  std::vector<double> readings_;
  std::vector<Event> raised_;
};

}  // namespace granular::stream
