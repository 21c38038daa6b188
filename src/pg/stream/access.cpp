#include "pg/stream/access.h"

#include "core/base/spelling.h"
#include "pg/stream/support.h"

extern "C" {
#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"
}

namespace granular::stream {
namespace {

bool MayReadAllRows(Oid source) {
  const Oid schema = get_rel_namespace(source);
#if PG_VERSION_NUM >= 160000
  const AclResult usage = object_aclcheck(NamespaceRelationId, schema, GetUserId(), ACL_USAGE);
#else
  const AclResult usage = pg_namespace_aclcheck(schema, GetUserId(), ACL_USAGE);
#endif
  return usage == ACLCHECK_OK &&
         pg_class_aclcheck(source, GetUserId(), ACL_SELECT) == ACLCHECK_OK &&
         check_enable_rls(source, InvalidOid, /*noError=*/true) != RLS_ENABLED;
}

bool Owns(Oid source) {
#if PG_VERSION_NUM >= 160000
  return object_ownercheck(RelationRelationId, source, GetUserId());
#else
  return pg_class_ownercheck(source, GetUserId());
#endif
}

void Require(Right right, Oid source, const std::string& name) {
  const bool is_reader = right == Right::kReader;
  if (CallServer([&] { return is_reader ? MayReadAllRows(source) : Owns(source); })) return;
  Refuse(ERRCODE_INSUFFICIENT_PRIVILEGE,
         fmt::format("permission denied for stream {}", Quoted(ToUtf8(name))),
         is_reader ? "It takes SELECT on the whole source table, with no row security in force."
                   : "It takes the owner of the source table.");
}

StreamPointer Open(Oid source, const std::string& name, Right right, LOCKMODE mode) {
  Require(right, source, name);
  // The source comes first, as it does for writers and for drop_stream, so that none deadlocks.
  CallServer([&] { LockRelationOid(source, AccessShareLock); });
  Require(right, source, name);
  StreamPointer stream = LockStream(source, name, mode);
  if (!stream->problem.empty()) {
    Refuse(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
           fmt::format("stream {} is inactive: {}", stream->QuotedName(), stream->problem),
           "Undo that change, or drop the stream and create it again.");
  }
  return stream;
}

}  // namespace

void RequireReader(Oid source, const std::string& name) { Require(Right::kReader, source, name); }

std::string NameArgument(FunctionCallInfo fcinfo) {
  if (PG_ARGISNULL(0)) {
    throw Error(Fault::kBadArgument, "the name of the stream must not be NULL",
                "The view granular.streams lists the streams.");
  }
  return std::string(BytesOf(PG_GETARG_DATUM(0)));
}

void ReadStream(Oid source, const std::string& name, const StreamWork& work) {
  const StreamPointer stream = Open(source, name, Right::kReader, AccessShareLock);
  // What this transaction has settled may replace entries that are newer than its snapshot.
  Store store(*stream, IsLockedForSettling(*stream) ? SnapshotSelf : GetActiveSnapshot());
  work(*stream, store);
  store.Close();
}

void ChangeStream(Oid source, const std::string& name, Right right, const StreamWork& work) {
  CallServer([] { PreventCommandIfReadOnly("a change to a stream"); });
  const StreamPointer stream = Open(source, name, right, RowExclusiveLock);
  if (stream->mirrored) {
    Refuse(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
           fmt::format("stream {} is a copy that a subscription keeps", stream->QuotedName()),
           "Change it on the publisher.");
  }
  LockForSettling(*stream, /*wait=*/true);
  WithLatestStore(*stream, [&](Store& store) { work(*stream, store); });
  CallServer(CommandCounterIncrement);
}

}  // namespace granular::stream
