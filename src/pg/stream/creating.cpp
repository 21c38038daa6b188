// The parts of create_stream that are not DDL.
#include "pg/result_set.h"
#include "pg/stream/access.h"
#include "pg/stream/replay.h"
#include "pg/stream/row_capturer.h"
#include "pg/stream/row_log.h"
#include "pg/stream/support.h"

extern "C" {
#include "catalog/pg_class.h"
#include "executor/spi.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"
}

namespace granular::stream {
namespace {

constexpr int kBackfillBatch = 1024;

std::optional<std::vector<std::string>> Names(NullableDatum array, std::string_view argument) {
  if (array.isnull) return std::nullopt;
  Datum* elements = nullptr;
  bool* nulls = nullptr;
  int count = 0;
  CallServer([&] {
    deconstruct_array(DatumGetArrayTypeP(array.value), TEXTOID, -1, false, TYPALIGN_INT, &elements,
                      &nulls, &count);
  });
  if (count > MaxHeapAttributeNumber || std::count(nulls, nulls + count, true) > 0) {
    throw Error(Fault::kBadArgument,
                fmt::format("\"{}\" must be up to {} column names, none of them NULL", argument,
                            MaxHeapAttributeNumber),
                "For example: '{rpm,temp_c}'.");
  }
  std::vector<std::string> names;
  names.reserve(count);
  for (int i = 0; i < count; ++i) names.emplace_back(TextOf(elements[i]));
  return names;
}

std::vector<Field> FieldsOf(Oid table) {
  TupleDesc layout =
      CallServer([&] { return lookup_rowtype_tupdesc_copy(get_rel_type_id(table), -1); });
  std::vector<Field> fields;
  for (int i = 0; i < layout->natts; ++i) {
    const FormData_pg_attribute* column = TupleDescAttr(layout, i);
    // A virtual generated column has no value in the rows that a trigger gets.
    if (column->attisdropped || column->attgenerated == 'v') continue;
    fields.push_back(SqlField(NameStr(column->attname), column->atttypid).field);
  }
  return fields;
}

// The arguments are those of create_stream from `source` on.
Datum DefineStream(FunctionCallInfo fcinfo) {
  const ResultSet result(fcinfo);
  const std::vector<std::string> none;
  Request request{Names(fcinfo->args[1], "inputs"),
                  Names(fcinfo->args[2], "per").value_or(none),
                  Names(fcinfo->args[3], "row_key").value_or(none),
                  {},
                  std::string(PG_ARGISNULL(5) ? "{}" : JsonOf(PG_GETARG_DATUM(5)))};
  if (!PG_ARGISNULL(4)) request.backfill_by = TextOf(PG_GETARG_DATUM(4));
  std::vector<std::string> columns;
  const Definition definition = Define(request, FieldsOf(PG_GETARG_OID(0)), columns);
  result.Add({Present(TextArrayDatum(columns)), Present(TextDatum(DefinitionToJson(definition)))});
  PG_RETURN_VOID();
}

// Read-only SPI runs under the active snapshot.
void CaptureQuery(const Stream& stream, const char* query, RowLog& rows) {
  Portal cursor = CallServer([&] {
    SPI_connect();
    return SPI_cursor_open_with_args(nullptr, query, 0, nullptr, nullptr, nullptr,
                                     /*read_only=*/true, CURSOR_OPT_NO_SCROLL);
  });
  RowCapturer capturer(stream, cursor->tupDesc);
  TupleTableSlot* slot =
      CallServer([&] { return MakeSingleTupleTableSlot(cursor->tupDesc, &TTSOpsHeapTuple); });
  for (uint64 count = kBackfillBatch; count == kBackfillBatch;) {
    CallServer([&] { SPI_cursor_fetch(cursor, true, kBackfillBatch); });
    count = SPI_processed;
    SPITupleTable* batch = SPI_tuptable;
    InScratchMemory([&] {
      for (uint64 i = 0; i < count; ++i) {
        CallServer([&] { ExecStoreHeapTuple(batch->vals[i], slot, false); });
        rows.Append(capturer.Capture(slot));
      }
    });
    CallServer([&] { SPI_freetuptable(batch); });
  }
  CallServer([&] {
    ExecDropSingleTupleTableSlot(slot);
    SPI_cursor_close(cursor);
    SPI_finish();
  });
}

const char* BackfillQuery(const Stream& stream, std::string_view order_column) {
  const auto quoted = [](std::string_view name) {
    const char* text = ToCString(name);
    return std::string(CallServer([&] { return quote_identifier(text); }));
  };
  std::string columns;
  for (const auto* group : {&stream.inputs, &stream.per, &stream.row_key}) {
    for (const SqlField& column : *group) columns += "s." + quoted(column.field.name) + ", ";
  }
  columns += stream.label ? "s." + quoted(stream.label->field.name) : "NULL";
  std::string order = "s." + quoted(order_column);
  for (const SqlField& column : stream.row_key) {
    if (column.field.kind) order += ", s." + quoted(column.field.name);
  }
  // Triggers reach partitions, but not the children of plain inheritance.
  return CallServer([&] {
    return psprintf("SELECT %s FROM %s %s s ORDER BY %s", columns.c_str(),
                    get_rel_relkind(stream.source) == RELKIND_RELATION ? "ONLY" : "",
                    quote_qualified_identifier(get_namespace_name(get_rel_namespace(stream.source)),
                                               get_rel_name(stream.source)),
                    order.c_str());
  });
}

// Creating the trigger has locked writers out, so the latest snapshot holds exactly the rows that
// the trigger will not see.
Datum BackfillStream(FunctionCallInfo fcinfo) {
  const std::string name = NameArgument(fcinfo);
  const Oid source = PG_GETARG_OID(1);
  RequireReader(source, name);
  ChangeStream(source, name, Right::kOwner, [&](const Stream& stream, Store& store) {
    RowLog rows(RowLog::Life::kStatement);
    CaptureQuery(stream, BackfillQuery(stream, TextOf(PG_GETARG_DATUM(2))), rows);
    Replay(stream, store, Replay::Mode::kBackfill).Run({}, [&](const RowVisitor& visit) {
      rows.Visit(visit);
    });
    rows.Close();
  });
  PG_RETURN_VOID();
}

}  // namespace

GRANULAR_ENTRY(define_stream, DefineStream)
GRANULAR_ENTRY(backfill_stream, BackfillStream)

}  // namespace granular::stream
