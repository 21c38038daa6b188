#include "pg/stream/transaction.h"

#include <map>

#include "pg/guard.h"
#include "pg/stream/commit.h"

extern "C" {
#include "access/xact.h"
}

namespace granular::stream {
namespace {

// By the stream's table.
std::map<Oid, Captured> captured;
uint64_t version = 0;

template <bool kMaySettle>
Datum HandOver(FunctionCallInfo /*fcinfo*/) {
  for (auto& [table, entry] : captured) {
    if (!entry.rows.empty()) CommitRows(*entry.stream, entry.rows, kMaySettle);
    entry.rows.Close();
  }
  return 0;
}

void OnTransactionEvent(XactEvent event, void* /*argument*/) {
  if (event == XACT_EVENT_PRE_COMMIT) {
    GuardEntry(HandOver<true>, nullptr);
  } else if (event == XACT_EVENT_PRE_PREPARE) {
    // A prepared transaction would keep the lock for settling until it is decided.
    GuardEntry(HandOver<false>, nullptr);
  } else {
    captured.clear();
    ++version;
  }
}

void OnSubtransactionEvent(SubXactEvent event, SubTransactionId id, SubTransactionId parent,
                           void* /*argument*/) {
  if (event == SUBXACT_EVENT_ABORT_SUB) ++version;
  for (auto& [table, entry] : captured) {
    if (event == SUBXACT_EVENT_COMMIT_SUB) entry.rows.CommitSubtransaction(id, parent);
    if (event == SUBXACT_EVENT_ABORT_SUB) entry.rows.AbortSubtransaction(id);
  }
}

void WatchTransactions() {
  static bool watching = false;
  if (watching) return;
  CallServer([] {
    RegisterSubXactCallback(OnSubtransactionEvent, nullptr);
    RegisterXactCallback(OnTransactionEvent, nullptr);
  });
  watching = true;
}

}  // namespace

Captured& CapturedFor(const StreamPointer& stream) {
  WatchTransactions();
  ++version;
  Captured& entry = captured[stream->table];
  if (entry.stream != stream) entry.stream = stream;
  return entry;
}

RowLog* OwnRows(const Stream& stream) {
  const auto found = captured.find(stream.table);
  return found == captured.end() ? nullptr : &found->second.rows;
}

uint64_t OwnRowsVersion() {
  WatchTransactions();
  return version;
}

}  // namespace granular::stream
