#include "pg/stream/replay.h"

#include "core/present/event_text.h"

namespace granular::stream {
namespace {

constexpr size_t kOpenModelBytes = size_t{64} << 20;

// By the size that a model can grow to: a granule has a few numbers for each input.
size_t MostOpenModels(const Evolver& blank) {
  const size_t bytes = blank.settings().max_granules * (4 * blank.inputs().size() + 32) * 8;
  return std::max<size_t>(1, kOpenModelBytes / bytes);
}

// Gives the entries in the order of their commits, as far as one batch reaches.
void VisitQueue(Store& store, Lane lane, const Watermark& mark,
                const std::function<void(const Entry&)>& visit) {
  std::vector<Entry> entries;
  const auto take = [&](std::vector<Entry>& batch) {
    std::ranges::move(batch, std::back_inserter(entries));
  };
  for (const int64_t id : mark.stragglers) store.List(lane, Part::kQueue, id, id, take);
  store.List(lane, Part::kQueue, mark.from, INT64_MAX, [&](std::vector<Entry>& batch) {
    take(batch);
    std::ranges::stable_sort(entries, {}, &Entry::at);
    for (const Entry& entry : entries) visit(entry);
    entries.clear();
  });
}

}  // namespace

size_t QueuedBytes(Store& store, Lane lane, const Watermark& mark) {
  size_t bytes = 0;
  VisitQueue(store, lane, mark, [&](const Entry& entry) { bytes += entry.bytes; });
  return bytes;
}

Replay::Replay(const Stream& stream, Store& store, Mode mode)
    : stream_(stream),
      store_(store),
      mode_(mode),
      totals_(LoadTotals(store)),
      most_open_(MostOpenModels(*stream.blank)),
      readings_(stream.inputs.size()) {}

void Replay::Run(std::span<const Lane> lanes, const RowFeed& own_rows, const ModelVisitor& visit) {
  do {
    // Deleted entries stay visible to the snapshot, so that later passes find them again.
    Drain(kCommonLane, totals_.mark);
    for (const Lane lane : lanes) {
      if (first_pass_ || open_.contains(lane) ||
          (waiting_.contains(lane) && open_.size() < most_open_)) {
        DrainKey(lane);
      }
    }
    own_rows([&](const CapturedRow& row) {
      OpenModel* open = ModelFor(row);
      if (open == nullptr) return;
      if (!open->drained) DrainKey(row.lane());
      Learn(*open, row);
    });
    for (auto& [lane, open] : open_) {
      PollCancel();
      if (settling()) {
        if (open.drained) open.model.mark = Watermark::After(store_.snapshot());
        SaveKeyModel(store_, open.model);
      }
      if (visit) visit(open.model);
    }
    open_.clear();
    first_pass_ = false;
  } while (!waiting_.empty());

  TrimEvents();
  if (!settling() || !changed_) return;
  SaveEvents();
  totals_.mark = Watermark::After(store_.snapshot());
  SaveTotals(store_, totals_);
}

// Null if the row is not for this pass. One that can have no model is counted in the first.
Replay::OpenModel* Replay::ModelFor(const CapturedRow& row) {
  changed_ = true;
  const Lane lane = row.lane();
  if (const auto found = open_.find(lane); found != open_.end()) return &found->second;
  const bool has_room = open_.size() < most_open_;
  if (first_pass_ ? waiting_.contains(lane) : !has_room || waiting_.erase(lane) == 0) {
    return nullptr;
  }
  const std::optional<Entry> entry = row.key ? store_.Newest(lane, Part::kState) : std::nullopt;
  if (first_pass_ && !entry) {
    if (!row.key || totals_.keys >= stream_.max_keys) {
      ++totals_.rows_seen;
      ++totals_.rows_skipped;
      ++totals_.rows_over_limit;
      return nullptr;
    }
    ++totals_.keys;
  }
  if (!has_room) {
    waiting_.insert(lane);
    return nullptr;
  }
  OpenModel open{entry ? LoadKeyModel(stream_, store_, *entry)
                       : KeyModel{{}, {}, std::string(*row.key), *stream_.blank}};
  return &open_.emplace(lane, std::move(open)).first->second;
}

void Replay::Learn(OpenModel& open, const CapturedRow& row) {
  if (row.readings.size() != readings_.size() * sizeof(double)) {
    FailDamaged("a pending row has the wrong number of inputs");
  }
  WireReader reader(row.readings);
  for (double& reading : readings_) reading = reader.Get<double>();

  Evolver& evolver = open.model.evolver;
  const int64_t skipped_before = evolver.rows_skipped();
  raised_.clear();
  evolver.Learn(readings_, row.label, mode_ == Mode::kBackfill ? nullptr : &raised_);
  ++totals_.rows_seen;
  totals_.rows_skipped += evolver.rows_skipped() - skipped_before;

  // Events go by time, but those of one key stay in the order in which it learned.
  open.latest = std::max(open.latest, row.at);
  for (const Event& event : raised_) {
    events_.push_back(
        {open.latest,
         {row.at, event.kind, event.cluster_id, event.other_id, event.score, open.model.key,
          std::string(row.row_key), ReasonFor(event, evolver.inputs())}});
  }
  if (Count(events_) > stream_.keep_events + stream_.keep_events / 4) TrimEvents();
}

void Replay::Drain(Lane lane, const Watermark& mark) {
  const bool common = lane == kCommonLane;
  VisitQueue(store_, lane, mark, [&](const Entry& entry) {
    if (first_pass_ && waiting_.contains(lane)) return;
    VisitQueued(store_, entry, [&](const CapturedRow& row) {
      if (!common && row.lane() != lane) FailDamaged("a pending row is filed under the wrong key");
      if (OpenModel* open = ModelFor(row)) Learn(*open, row);
    });
    if (settling() && (common ? first_pass_ : !waiting_.contains(lane))) store_.Delete(entry);
  });
}

void Replay::DrainKey(Lane lane) {
  Drain(lane, LoadWatermark(store_, lane));
  if (const auto found = open_.find(lane); found != open_.end()) found->second.drained = true;
}

void Replay::TrimEvents() {
  std::ranges::stable_sort(events_, [](const PendingEvent& a, const PendingEvent& b) {
    PollCancel();
    return a.order < b.order;
  });
  const int excess = std::max(0, Count(events_) - stream_.keep_events);
  events_.erase(events_.begin(), events_.begin() + excess);
  events_dropped_ += excess;
}

void Replay::SaveEvents() {
  if (events_.empty() && events_dropped_ == 0) return;
  // Events that were never kept still use up ids, so that a poller is told of them.
  totals_.last_event += events_dropped_;
  int64_t last_expired = events_dropped_ > 0 ? totals_.last_event : totals_.last_expired_event;
  for (const PendingEvent& pending : events_) {
    PollCancel();
    SaveEvent(store_, ++totals_.last_event, pending.event);
  }
  store_.List(kCommonLane, Part::kEvent, totals_.last_expired_event + 1,
              totals_.last_event - stream_.keep_events, [&](std::vector<Entry>& batch) {
                for (const Entry& entry : batch) {
                  store_.Delete(entry);
                  last_expired = std::max(last_expired, entry.position);
                }
              });
  totals_.last_expired_event = last_expired;
}

}  // namespace granular::stream
