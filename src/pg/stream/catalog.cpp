#include "pg/stream/catalog.h"

#include <map>

#include "core/base/spelling.h"
#include "pg/stream/store.h"
#include "pg/stream/support.h"

extern "C" {
#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relation.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "catalog/pg_trigger.h"
#include "storage/lmgr.h"
#include "utils/catcache.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"
}

namespace granular::stream {
namespace {

constexpr std::string_view kDefinitionPrefix = "granular_define_";

std::map<std::pair<Oid, std::string>, StreamPointer> streams;
uint64_t invalidations = 0;

// InvalidOid stands for every table.
void MarkStale(Oid table) {
  ++invalidations;
  for (const auto& [key, stream] : streams) {
    stream->stale |= !OidIsValid(table) || table == stream->source || table == stream->table ||
                     !stream->problem.empty();
  }
}

void WatchCatalogs() {
  static bool watching = false;
  if (watching) return;
  CallServer([] {
    CacheRegisterRelcacheCallback([](Datum, Oid table) { MarkStale(table); }, 0);
    CacheRegisterSyscacheCallback(
        SUBSCRIPTIONRELMAP, [](Datum, int, uint32) { MarkStale(InvalidOid); }, 0);
  });
  watching = true;
}

struct TriggerRow {
  Oid parent;
  Oid table;
  Oid function;
  std::vector<int16> columns;
  std::string argument;
};

std::vector<TriggerRow> FindTriggers(Oid index, AttrNumber column, RegProcedure equals, Datum value,
                                     Oid table = InvalidOid) {
  Relation catalog = nullptr;
  SysScanDesc scan = CallServer([&] {
    std::array<ScanKeyData, 2> keys{};
    int count = 0;
    if (OidIsValid(table)) {
      ScanKeyInit(&keys[count++], Anum_pg_trigger_tgrelid, BTEqualStrategyNumber, F_OIDEQ,
                  ObjectIdGetDatum(table));
    }
    ScanKeyInit(&keys[count++], column, BTEqualStrategyNumber, equals, value);
    catalog = table_open(TriggerRelationId, AccessShareLock);
    return systable_beginscan(catalog, index, OidIsValid(index), nullptr, count, keys.data());
  });
  std::vector<TriggerRow> found;
  while (HeapTuple tuple = CallServer([&] { return systable_getnext(scan); })) {
    const auto* form = reinterpret_cast<Form_pg_trigger>(GETSTRUCT(tuple));
    const int16* columns = form->tgattr.values;
    bool is_null = false;
    const std::string_view arguments =
        BytesOf(heap_getattr(tuple, Anum_pg_trigger_tgargs, RelationGetDescr(catalog), &is_null));
    found.push_back({form->tgparentid,
                     form->tgrelid,
                     form->tgfoid,
                     {columns, columns + form->tgattr.dim1},
                     std::string(arguments.substr(0, arguments.find('\0')))});
  }
  CallServer([&] {
    systable_endscan(scan);
    table_close(catalog, AccessShareLock);
  });
  return found;
}

// On one table, or on any.
std::vector<TriggerRow> TriggersNamed(std::string_view prefix, const std::string& stream,
                                      Oid table = InvalidOid) {
  const std::string full = std::string(prefix) + stream;
  NameData name{};
  if (full.size() >= NAMEDATALEN) return {};
  full.copy(NameStr(name), full.size());
  std::vector<TriggerRow> found =
      FindTriggers(OidIsValid(table) ? TriggerRelidNameIndexId : InvalidOid, Anum_pg_trigger_tgname,
                   F_NAMEEQ, NameGetDatum(&name), table);
  std::erase_if(found, [](const TriggerRow& trigger) {
    return OidIsValid(trigger.parent) || CallServer([&] {
             return get_func_namespace(trigger.function) != get_namespace_oid("granular", false);
           });
  });
  return found;
}

void ReadDefinition(Stream& stream) {
  const std::vector<TriggerRow> triggers =
      TriggersNamed(kDefinitionPrefix, stream.name, stream.source);
  if (triggers.empty() || !OidIsValid(stream.source)) {
    throw Error(Fault::kBadData, "one of its columns, or the trigger that lists them, was dropped");
  }
  const TriggerRow& trigger = triggers.front();
  const Definition definition =
      DefinitionFromJson(ToUtf8(trigger.argument), Count(trigger.columns));
  const auto field = [&](int place) {
    const int16 column = trigger.columns[place];
    return SqlField(CallServer([&] { return get_attname(stream.source, column, false); }),
                    CallServer([&] { return get_atttype(stream.source, column); }));
  };
  std::vector<Column> inputs;
  for (const int place : definition.inputs) {
    const SqlField& input = stream.inputs.emplace_back(field(place));
    if (input.field.kind != ColumnKind::kNumber && input.type != BOOLOID) {
      throw Error(Fault::kWrongType, fmt::format("{} is not a number", Quoted(input.field.name)));
    }
    inputs.push_back({input.field.name, *input.field.kind, input.field.unit});
  }
  for (const int place : definition.per) stream.per.push_back(field(place));
  for (const int place : definition.row_key) stream.row_key.push_back(field(place));
  std::optional<std::string> label;
  if (definition.label) label = stream.label.emplace(field(*definition.label)).field.name;
  stream.keep_events = definition.keep_events;
  stream.max_keys = definition.max_keys;
  stream.blank.emplace(SettingsOf(definition, label), std::move(inputs));
}

Oid OwnerOf(Oid table) {
  return CallServer(
      [&] { return GetSysCacheOid1(RELOID, Anum_pg_class_relowner, ObjectIdGetDatum(table)); });
}

void FindTable(Stream& stream) {
  const std::string name = std::string(kStreamPrefix) + stream.name;
  Relation table = CallServer([&] {
    stream.table = get_relname_relid(name.c_str(), get_rel_namespace(stream.source));
    return OidIsValid(stream.table) ? try_relation_open(stream.table, AccessShareLock) : nullptr;
  });
  const auto refuse = [&](std::string_view why) {
    throw Error(Fault::kBadData, fmt::format("its table {} {}", Quoted(ToUtf8(name)), why));
  };
  if (table == nullptr) refuse("is missing from the schema of the source");
  const Store::Shape shape = Store::Inspect(table);
  CallServer([&] { relation_close(table, NoLock); });
  // Anyone else who made a table of this name could read the rows in it.
  if (OwnerOf(stream.table) != OwnerOf(stream.source)) refuse("has not the owner of the source");
  if (!shape.problem.empty()) refuse(shape.problem);
  stream.index = shape.index;
  stream.mirrored = CallServer([&] {
    CatCList* subscriptions =
        SearchSysCacheList1(SUBSCRIPTIONRELMAP, ObjectIdGetDatum(stream.table));
    const bool any = subscriptions->n_members > 0;
    ReleaseSysCacheList(subscriptions);
    return any;
  });
}

}  // namespace

std::string Stream::QuotedName() const { return Quoted(ToUtf8(name)); }

Oid SourceOfStream(const std::string& name) {
  std::vector<TriggerRow> triggers = TriggersNamed(kStreamPrefix, name);
  // Anyone can put a trigger on a table of their own, and that must not hide another's stream.
  std::erase_if(triggers, [](const TriggerRow& trigger) {
    return CallServer([&] { return isAnyTempNamespace(get_rel_namespace(trigger.table)); });
  });
  if (triggers.empty()) {
    Refuse(ERRCODE_UNDEFINED_OBJECT, fmt::format("stream {} does not exist", Quoted(ToUtf8(name))),
           "The view granular.streams lists the streams.");
  }
  if (triggers.size() > 1) {
    std::erase_if(triggers, [](const TriggerRow& trigger) {
      return !CallServer([&] { return RelationIsVisible(trigger.table); });
    });
  }
  if (triggers.size() != 1) {
    Refuse(ERRCODE_DUPLICATE_OBJECT,
           fmt::format("more than one table has a stream named {}", Quoted(ToUtf8(name))),
           "Set search_path so that it finds only the table that you mean.");
  }
  return triggers.front().table;
}

Oid SourceOfTrigger(Oid trigger) {
  const std::vector<TriggerRow> found =
      FindTriggers(TriggerOidIndexId, Anum_pg_trigger_oid, F_OIDEQ, ObjectIdGetDatum(trigger));
  if (found.empty()) return InvalidOid;
  return OidIsValid(found[0].parent) ? SourceOfTrigger(found[0].parent) : found[0].table;
}

StreamPointer LookUpStream(Oid source, const std::string& name) {
  WatchCatalogs();
  const auto cached = streams.find({source, name});
  if (cached != streams.end() && !cached->second->stale) return cached->second;
  std::erase_if(streams, [](const auto& entry) { return entry.second->stale; });

  const uint64_t invalidations_before = invalidations;
  auto stream = std::make_shared<Stream>();
  stream->name = name;
  stream->source = source;
  try {
    ReadDefinition(*stream);
    FindTable(*stream);
  } catch (const Error& error) {
    stream->problem = error.what();
  }
  stream->stale = invalidations != invalidations_before;
  return streams[{source, name}] = stream;
}

StreamPointer LockStream(Oid source, const std::string& name, int lock_mode) {
  while (true) {
    PollCancel();
    StreamPointer stream = LookUpStream(source, name);
    if (!stream->problem.empty()) return stream;
    CallServer([&] { LockRelationOid(stream->table, lock_mode); });
    if (!stream->stale) return stream;
  }
}

}  // namespace granular::stream
