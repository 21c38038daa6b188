#include "pg/stream/store.h"

#include <array>

#include "pg/stream/support.h"

extern "C" {
#include "access/detoast.h"
#include "access/genam.h"
#include "access/heapam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_am.h"
#include "catalog/pg_index.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "storage/lock.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"
}

namespace granular::stream {
namespace {

// The attributes of granular._stream_entry. All but the last are the primary key.
enum Attribute : AttrNumber { kLane = 1, kPart, kPosition, kAt, kData };
constexpr int kKeyAttributes = kAt;
constexpr size_t kBatchEntries = 16384;
constexpr size_t kShortDataBytes = 512;

bool HasEntryType(Relation table) {
  const Oid type = GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("_stream_entry"),
                                   ObjectIdGetDatum(get_namespace_oid("granular", false)));
  // PostgreSQL keeps the columns of a typed table as they are; only dropped ones could lie between.
  return table->rd_rel->reloftype == type && RelationGetNumberOfAttributes(table) == kData &&
         table->rd_rel->relkind == RELKIND_RELATION && table->rd_rel->relam == HEAP_TABLE_AM_OID &&
         RelationIsPermanent(table);
}

// Another index could run its owner's code or refuse an entry. REINDEX CONCURRENTLY adds a twin.
bool IsLikePrimaryKey(Relation index) {
  const FormData_pg_index* form = index->rd_index;
  if (index->rd_rel->relam != BTREE_AM_OID || form->indnatts != kKeyAttributes ||
      form->indnkeyatts != kKeyAttributes || !form->indimmediate || form->indisexclusion ||
      !heap_attisnull(index->rd_indextuple, Anum_pg_index_indpred, nullptr)) {
    return false;
  }
  const int16* columns = form->indkey.values;
  for (int i = 0; i < kKeyAttributes; ++i) {
    if (columns[i] != i + 1 || index->rd_indoption[i] != 0) return false;
  }
  return true;
}

// Later than the last one from this backend, so that no two entries have one primary key.
TimestampTz NextMoment() {
  static TimestampTz last = 0;
  return last = std::max(last + 1, GetCurrentTimestamp());
}

LOCKTAG SettlingLock(const Stream& stream) {
  LOCKTAG tag{};
  SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, stream.table, 0);
  return tag;
}

}  // namespace

// Scans under a snapshot that is not an MVCC one, and tests each entry itself: a serializable
// transaction would otherwise take predicate locks, and could fail for the stream's sake.
class Store::Scan {
 public:
  explicit Scan(const Store& store) : store_(store) {}

  Scan& Where(Attribute attribute, StrategyNumber strategy, RegProcedure test, Datum value) {
    CallServer([&] { ScanKeyInit(&keys_[key_count_++], attribute, strategy, test, value); });
    return *this;
  }

  Scan& Within(Lane lane, Part part) {
    Where(kLane, BTEqualStrategyNumber, F_INT8EQ, Int64GetDatum(lane));
    return Where(kPart, BTEqualStrategyNumber, F_INT2EQ, Int16GetDatum(static_cast<int16>(part)));
  }

  // Stops when `visit` returns false. It gets entries that the snapshot does not see, too.
  template <class Visit>
  void Run(ScanDirection direction, const Visit& visit) {
    SnapshotData undead{};
    SysScanDesc scan = CallServer([&] {
      InitNonVacuumableSnapshot(undead, GlobalVisTestFor(store_.table_));
      return systable_beginscan_ordered(store_.table_, store_.index_, &undead, key_count_,
                                        keys_.data());
    });
    while (HeapTuple tuple =
               CallServer([&] { return systable_getnext_ordered(scan, direction); })) {
      PollCancel();
      visible_ = CallServer([&] {
        return table_tuple_satisfies_snapshot(store_.table_, scan->slot, store_.snapshot_);
      });
      heap_deform_tuple(tuple, RelationGetDescr(store_.table_), values_.data(), nulls_.data());
      if (std::ranges::count(nulls_, true) > 0) continue;
      tuple_ = tuple;
      if (!visit()) break;
    }
    CallServer([&] { systable_endscan_ordered(scan); });
  }

  bool visible() const { return visible_; }
  int64_t number(Attribute attribute) const { return DatumGetInt64(values_[attribute - 1]); }
  Entry entry() const {
    const Datum data = values_[kData - 1];
    const size_t bytes = toast_raw_datum_size(data);
    return {tuple_->t_self,
            number(kPosition),
            number(kAt),
            HeapTupleHeaderGetRawXmin(tuple_->t_data),
            bytes,
            bytes <= kShortDataBytes ? std::optional<std::string>(BytesOf(data)) : std::nullopt};
  }

 private:
  const Store& store_;
  std::array<ScanKeyData, 4> keys_{};
  int key_count_ = 0;
  HeapTuple tuple_ = nullptr;
  bool visible_ = false;
  std::array<Datum, kData> values_{};
  std::array<bool, kData> nulls_{};
};

Store::Shape Store::Inspect(Relation table) {
  return CallServer([&]() -> Shape {
    if (!HasEntryType(table)) return {InvalidOid, "is not a logged table of the right type"};
    Shape shape;
    ::List* indexes = RelationGetIndexList(table);
    for (int i = 0; i < list_length(indexes); ++i) {
      Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);
      if (!IsLikePrimaryKey(index)) shape.problem = "has an index other than its primary key";
      if (index->rd_index->indisvalid) shape.index = RelationGetRelid(index);
      index_close(index, AccessShareLock);
    }
    if (!OidIsValid(shape.index)) shape.problem = "has no primary key";
    return shape;
  });
}

Store::Store(const Stream& stream, Snapshot snapshot) : snapshot_(snapshot) {
  CallServer([&] {
    table_ = table_open(stream.table, NoLock);
    const bool may_write = CheckRelationLockedByMe(table_, RowExclusiveLock, false);
    index_ = index_open(stream.index, may_write ? RowExclusiveLock : AccessShareLock);
  });
}

void Store::Close() {
  CallServer([&] {
    index_close(index_, NoLock);
    table_close(table_, NoLock);
  });
}

// Backwards, so that the versions which an old snapshot keeps alive cost nothing.
std::optional<Entry> Store::Newest(Lane lane, Part part) {
  std::optional<Entry> newest;
  Scan scan(*this);
  scan.Within(lane, part).Run(BackwardScanDirection, [&] {
    if (scan.visible()) newest = scan.entry();
    return !newest;
  });
  return newest;
}

void Store::List(Lane lane, Part part, int64_t first, int64_t last,
                 const std::function<void(std::vector<Entry>&)>& visit) {
  for (bool more = true; more;) {
    more = false;
    std::vector<Entry> batch;
    Scan scan(*this);
    scan.Within(lane, part)
        .Where(kPosition, BTGreaterEqualStrategyNumber, F_INT8GE, Int64GetDatum(first))
        .Where(kPosition, BTLessEqualStrategyNumber, F_INT8LE, Int64GetDatum(last))
        .Run(ForwardScanDirection, [&] {
          first = scan.number(kPosition);
          more = batch.size() >= kBatchEntries && first != batch.back().position;
          if (!more && scan.visible()) batch.push_back(scan.entry());
          return !more;
        });
    visit(batch);
  }
}

std::vector<Lane> Store::Lanes() {
  std::vector<Lane> lanes;
  std::optional<Lane> last;
  for (bool found = true; found;) {
    found = false;
    Scan scan(*this);
    scan.Where(kLane, last ? BTGreaterStrategyNumber : BTGreaterEqualStrategyNumber,
               last ? F_INT8GT : F_INT8GE, Int64GetDatum(last.value_or(INT64_MIN)))
        .Run(ForwardScanDirection, [&] {
          last = scan.number(kLane);
          if (*last != kCommonLane) lanes.push_back(*last);
          found = true;
          return false;
        });
  }
  return lanes;
}

std::string Store::Read(const Entry& entry, int first_bytes) {
  if (entry.data) return *entry.data;
  std::string data;
  InScratchMemory([&] {
    data = BytesOf(CallServer([&] {
      ItemPointerData place = entry.place;
      TupleTableSlot* slot = table_slot_create(table_, nullptr);
      if (!table_tuple_fetch_row_version(table_, &place, SnapshotAny, slot)) {
        elog(ERROR, "an entry of \"%s\" has vanished", RelationGetRelationName(table_));
      }
      bool is_null = false;
      varlena* stored = AsVarlena(slot_getattr(slot, kData, &is_null));
      varlena* copy = pg_detoast_datum_slice(stored, 0, first_bytes);
      ExecDropSingleTupleTableSlot(slot);
      return PointerGetDatum(copy);
    }));
  });
  return data;
}

void Store::Insert(Lane lane, Part part, int64_t position, std::string_view data) {
  InScratchMemory([&] {
    const Datum bytes = BytesDatum(data);
    CallServer([&] {
      std::array<Datum, kData> values = {
          Int64GetDatum(lane), Int16GetDatum(static_cast<int16>(part)), Int64GetDatum(position),
          TimestampTzGetDatum(NextMoment()), bytes};
      std::array<bool, kData> nulls{};
      HeapTuple tuple = heap_form_tuple(RelationGetDescr(table_), values.data(), nulls.data());
      simple_heap_insert(table_, tuple);
      IndexEntry(values.data(), nulls.data(), &tuple->t_self);
    });
  });
}

// Every index is a plain B-tree on the first attributes, so none needs the executor's set-up.
void Store::IndexEntry(Datum* values, bool* nulls, ItemPointer place) {
  ::List* indexes = RelationGetIndexList(table_);
  for (int i = 0; i < list_length(indexes); ++i) {
    const Oid oid = list_nth_oid(indexes, i);
    Relation index = oid == RelationGetRelid(index_) ? index_ : index_open(oid, RowExclusiveLock);
    if (index->rd_index->indisready) {
      if (index != index_ && !IsLikePrimaryKey(index)) {
        elog(ERROR, "index \"%s\" does not suit a stream", RelationGetRelationName(index));
      }
      index_insert(index, values, nulls, place, table_,
                   index->rd_index->indisunique ? UNIQUE_CHECK_YES : UNIQUE_CHECK_NO,
                   /*indexUnchanged=*/false, /*indexInfo=*/nullptr);
    }
    if (index != index_) index_close(index, NoLock);
  }
}

void Store::Delete(const Entry& entry) {
  const TM_Result result = CallServer([&] {
    ItemPointerData place = entry.place;
    TM_FailureData failure{};
    return table_tuple_delete(table_, &place, GetCurrentCommandId(true), snapshot_, InvalidSnapshot,
                              /*wait=*/false, &failure, /*changingPart=*/false);
  });
  if (result != TM_Ok) {
    Refuse(ERRCODE_OBJECT_IN_USE,
           fmt::format("another transaction is changing table \"{}\"",
                       ToUtf8(RelationGetRelationName(table_))),
           "Only granular should write to the table of a stream.");
  }
}

void WithLatestStore(const Stream& stream, const std::function<void(Store&)>& work) {
  CallServer([] {
    CommandCounterIncrement();
    PushActiveSnapshot(GetLatestSnapshot());
  });
  Store store(stream, GetActiveSnapshot());
  work(store);
  store.Close();
  CallServer(PopActiveSnapshot);
}

bool LockForSettling(const Stream& stream, bool wait) {
  const LOCKTAG tag = SettlingLock(stream);
  return CallServer([&] { return LockAcquire(&tag, ExclusiveLock, false, !wait); }) !=
         LOCKACQUIRE_NOT_AVAIL;
}

bool IsLockedForSettling(const Stream& stream) {
  const LOCKTAG tag = SettlingLock(stream);
#if PG_VERSION_NUM >= 170000
  return LockHeldByMe(&tag, ExclusiveLock, false);
#else
  return LockHeldByMe(&tag, ExclusiveLock);
#endif
}

}  // namespace granular::stream
