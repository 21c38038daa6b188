#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pg/stream/catalog.h"

extern "C" {
#include "storage/itemptr.h"
#include "utils/relcache.h"
#include "utils/snapshot.h"
}

namespace granular::stream {

enum class Part : int16 {
  kState,  // the position is a version, and only the newest is live
  kQueue,  // the position is the id of the transaction that inserted the rows
  kEvent,  // the position is the event's id
};

struct Entry {
  ItemPointerData place;
  int64_t position;
  int64_t at;
  TransactionId writer;
  size_t bytes;
  std::optional<std::string> data;  // if it is short, which saves Read a second visit
};

// A stream's table, read and written below SQL. That needs no grants, takes no predicate locks, and
// never runs the triggers, rules or checks that its owner may have added.
class Store {
 public:
  struct Shape {
    Oid index = InvalidOid;
    std::string_view problem;
  };
  static Shape Inspect(Relation table);

  // The stream must be locked. After an error, the abort closes the store.
  Store(const Stream& stream, Snapshot snapshot);
  void Close();

  Snapshot snapshot() const { return snapshot_; }

  std::optional<Entry> Newest(Lane lane, Part part);
  // Gives the entries from position `first` to `last`, in order and in batches of bounded size.
  void List(Lane lane, Part part, int64_t first, int64_t last,
            const std::function<void(std::vector<Entry>&)>& visit);
  // In order, without the common lane. Some may have no entry that the snapshot sees.
  std::vector<Lane> Lanes();

  // All of its data, or at least their start.
  std::string Read(const Entry& entry, int first_bytes = -1);
  void Insert(Lane lane, Part part, int64_t position, std::string_view data);
  void Delete(const Entry& entry);

 private:
  class Scan;

  void IndexEntry(Datum* values, bool* nulls, ItemPointer place);

  Relation table_ = nullptr;
  Relation index_ = nullptr;
  Snapshot snapshot_;
};

// Sees all that has committed by now, whatever the isolation level, and all that this transaction
// did before. What `work` itself writes stays unseen.
void WithLatestStore(const Stream& stream, const std::function<void(Store&)>& work);

// Whoever holds this lock, until the end of a transaction, is the only one to change or delete
// entries. Adding to the queue needs no lock. Returns false if `wait` is false and it is taken.
bool LockForSettling(const Stream& stream, bool wait);
bool IsLockedForSettling(const Stream& stream);

}  // namespace granular::stream
