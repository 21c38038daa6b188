#include "pg/stream/commit.h"

#include <exception>
#include <map>

#include "pg/stream/replay.h"
#include "pg/stream/support.h"

extern "C" {
#include "access/xact.h"
#include "common/pg_prng.h"
#include "utils/resowner.h"
}

namespace granular::stream {
namespace {

// A model is rewritten about once for every this many of its bytes in rows, which bounds the WAL.
constexpr double kModelBytesPerRow = 128;
constexpr double kFewestRowsPerRewrite = 64;
constexpr size_t kMostRememberedKeys = 100'000;
constexpr size_t kMostQueuedBytes = size_t{4} << 20;
constexpr size_t kBacklogBytes = size_t{64} << 10;

// None for a key that has no model.
std::optional<size_t> ModelBytes(Stream& stream, Store& store, Lane lane) {
  if (lane == kCommonLane) return std::nullopt;
  if (const auto found = stream.model_bytes.find(lane); found != stream.model_bytes.end()) {
    return found->second;
  }
  const std::optional<Entry> entry = store.Newest(lane, Part::kState);
  if (!entry) return std::nullopt;
  if (stream.model_bytes.size() == kMostRememberedKeys) stream.model_bytes.clear();
  return stream.model_bytes[lane] = entry->bytes;
}

// Chance stands in for a count of pending rows, which writers would have to share. A new key is
// always due, so that keys are admitted in the order of their arrival.
std::unordered_set<Lane> DueLanes(Stream& stream, Store& store, const RowLog& rows) {
  std::unordered_set<Lane> due;
  rows.Visit([&](const CapturedRow& row) {
    const Lane lane = row.lane();
    if (due.contains(lane)) return;
    const std::optional<size_t> bytes = ModelBytes(stream, store, lane);
    const double interval =
        bytes ? std::max(kFewestRowsPerRewrite, static_cast<double>(*bytes) / kModelBytesPerRow)
              : 0;
    if (pg_prng_double(&pg_global_prng_state) * interval < 1) due.insert(lane);
  });
  return due;
}

void EnqueueRows(Stream& stream, Store& store, const RowFeed& rows) {
  std::map<Lane, std::string> queued;
  std::unordered_set<Lane> new_keys;
  size_t bytes = 0;
  const auto write = [&] {
    for (const auto& [lane, lane_rows] : queued) Enqueue(store, lane, lane_rows);
    queued.clear();
    new_keys.clear();
    bytes = 0;
  };
  rows([&](const CapturedRow& row) {
    // No later row may come for a new key, so it goes to the lane that all settling empties.
    Lane lane = row.lane();
    if (new_keys.contains(lane) || !ModelBytes(stream, store, lane)) {
      new_keys.insert(lane);
      lane = kCommonLane;
    }
    std::string& lane_rows = queued[lane];
    bytes -= lane_rows.size();
    PutRow(lane_rows, row);
    bytes += lane_rows.size();
    if (bytes >= kMostQueuedBytes) write();
  });
  write();
}

// A cancel still fails the commit, and so does a serialization failure that it had coming.
void WarnOrRethrow(const Stream& stream, const std::exception_ptr& failure) {
  const char* message = nullptr;
  try {
    std::rethrow_exception(failure);
  } catch (const ServerError& error) {
    const int state = error.data->sqlerrcode;
    if (state == ERRCODE_QUERY_CANCELED || state == ERRCODE_T_R_SERIALIZATION_FAILURE) throw;
    message = error.data->message;
  } catch (const std::bad_alloc&) {
    message = "out of memory";
  } catch (const std::exception& error) {
    message = ToCString(error.what());
  }
  CallServer([&] {
    ereport(
        WARNING,
        errmsg("stream \"%s\" could not learn its pending rows: %s", stream.name.c_str(), message),
        errdetail("The rows are committed, and stay pending."),
        errhint("If this goes on, call granular.reset_stream."));
  });
}

// In a subtransaction, so that a damaged model cannot fail the commit. Nothing may be thrown while
// it is open: the server cannot recover from one that is left open inside a commit.
bool TryToSettle(const Stream& stream, const std::function<void(Store&)>& settle) {
  if (!LockForSettling(stream, /*wait=*/false)) return false;
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  CallServer([] { BeginInternalSubTransaction(nullptr); });
  MemoryContextSwitchTo(memory);
  std::exception_ptr failure;
  try {
    WithLatestStore(stream, settle);
    CallServer(ReleaseCurrentSubTransaction);
  } catch (...) {
    failure = std::current_exception();
  }
  if (failure) CallServer(RollbackAndReleaseCurrentSubTransaction);
  MemoryContextSwitchTo(memory);
  CurrentResourceOwner = owner;
  if (failure) WarnOrRethrow(stream, failure);
  return !failure;
}

// The lanes in which loads have piled up. None if there are too many keys to look through.
std::vector<Lane> Backlogs(Store& store, int64_t most_keys) {
  if (LoadTotals(store).keys > most_keys) return {};
  std::vector<Lane> lanes = store.Lanes();
  std::erase_if(lanes, [&](Lane lane) {
    return QueuedBytes(store, lane, LoadWatermark(store, lane)) < kBacklogBytes;
  });
  return lanes;
}

// Loads that commit while another is being learned can only queue their rows. Whichever load has
// the lock last learns those too, so that no writer of single rows is left to pay for them.
void CatchUp(const Stream& stream, const RowLog& own_rows) {
  constexpr int kMostRounds = 4;
  // Looking at a key takes about as long as learning this many bytes of rows.
  constexpr int64_t kBytesPerKey = 512;
  bool is_behind = true;
  const auto settle = [&](Store& store) {
    const std::vector<Lane> lanes = Backlogs(store, own_rows.size() / kBytesPerKey);
    is_behind =
        !lanes.empty() || QueuedBytes(store, kCommonLane, LoadTotals(store).mark) >= kBacklogBytes;
    if (is_behind)
      Replay(stream, store, Replay::Mode::kSettle).Run(lanes, [](const RowVisitor&) {});
  };
  for (int round = 0; round < kMostRounds && is_behind; ++round) {
    if (!TryToSettle(stream, settle)) return;
  }
}

}  // namespace

void CommitRows(const Stream& captured_for, const RowLog& rows, bool may_settle) {
  const StreamPointer stream = LockStream(captured_for.source, captured_for.name, RowExclusiveLock);
  if (!stream->problem.empty() || stream->table != captured_for.table) return;
  WithLatestStore(*stream, [&](Store& store) {
    // So many rows that they left memory are worth settling whatever their keys.
    const bool all_due = rows.spilled();
    std::unordered_set<Lane> due;
    if (may_settle && !all_due) due = DueLanes(*stream, store, rows);
    const auto rows_that_are = [&](bool is_due) -> RowFeed {
      return [&, is_due](const RowVisitor& visit) {
        rows.Visit([&](const CapturedRow& row) {
          if ((all_due || due.contains(row.lane())) == is_due) visit(row);
        });
      };
    };
    const auto settle = [&](Store& latest) {
      Replay(*stream, latest, Replay::Mode::kSettle).Run({}, rows_that_are(true));
    };
    if (may_settle && (all_due || !due.empty()) && TryToSettle(*stream, settle)) {
      for (const Lane lane : due) stream->model_bytes.erase(lane);
      if (!all_due) EnqueueRows(*stream, store, rows_that_are(false));
    } else {
      EnqueueRows(*stream, store, [&](const RowVisitor& visit) { rows.Visit(visit); });
    }
  });
  if (may_settle && rows.spilled()) CatchUp(*stream, rows);
}

}  // namespace granular::stream
