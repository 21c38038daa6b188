#include "pg/stream/keys.h"

#include <cctype>

#include "core/base/spelling.h"
#include "pg/datum.h"
#include "pg/stream/limits.h"
#include "pg/stream/support.h"
#include "pg/type_text.h"

extern "C" {
#include "lib/stringinfo.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/json.h"
#include "utils/jsonb.h"
#include "utils/timestamp.h"
}

namespace granular::stream {
namespace {

// Integers and timestamps make most primary keys, and are printed only if an event needs them.
enum class Tag : uint8_t { kNull, kInteger, kTimestamp, kTimestampUtc, kLiteral, kString };

bool PrintsAsJson(Oid type, std::string_view text) {
  if (type == BOOLOID) return true;
  // JSON has no NaN or Infinity.
  return (type == NUMERICOID || type == FLOAT4OID || type == FLOAT8OID) &&
         std::isdigit(static_cast<unsigned char>(text.back())) != 0;
}

void AppendJsonString(StringInfo json, std::string_view utf8) {
  const char* text = ToCString(utf8);
  CallServer([&] { escape_json(json, text); });
}

void AppendJson(StringInfo json, std::string_view utf8) {
  const char* text = ToCString(utf8);
  CallServer([&] { appendStringInfoString(json, text); });
}

void AppendTimestamp(StringInfo json, Timestamp moment, Oid type) {
  if (!IS_VALID_TIMESTAMP(moment) && !TIMESTAMP_NOT_FINITE(moment)) {
    FailDamaged("a key holds a time that is out of range");
  }
  CallServer([&] {
    const int utc = 0;
    escape_json(json, JsonEncodeDateTime(nullptr, TimestampGetDatum(moment), type, &utc));
  });
}

void AppendValue(StringInfo json, WireReader& key) {
  switch (key.Get<Tag>()) {
    case Tag::kNull:
      return AppendJson(json, "null");
    case Tag::kInteger:
      return AppendJson(json, std::to_string(key.Get<int64_t>()));
    case Tag::kTimestamp:
      return AppendTimestamp(json, key.Get<int64_t>(), TIMESTAMPOID);
    case Tag::kTimestampUtc:
      return AppendTimestamp(json, key.Get<int64_t>(), TIMESTAMPTZOID);
    case Tag::kLiteral:
      return AppendJson(json, VerifiedUtf8(key.Text()));
    case Tag::kString:
      return AppendJsonString(json, VerifiedUtf8(key.Text()));
  }
  FailDamaged("a key holds a value of an unknown kind");
}

// What the column's input function should read; null for a JSON null.
const char* InputText(JsonbValue* value) {
  return CallServer([&]() -> const char* {
    if (value->type == jbvNull) return nullptr;
    if (value->type == jbvString) return pnstrdup(value->val.string.val, value->val.string.len);
    if (value->type == jbvNumeric) {
      value->val.numeric = DatumGetNumeric(
          DirectFunctionCall1(numeric_trim_scale, NumericGetDatum(value->val.numeric)));
    }
    return JsonbToCString(nullptr, &JsonbValueToJsonb(value)->root, 0);
  });
}

[[noreturn]] void RefuseKey(std::span<const SqlField> columns) {
  if (columns.empty()) {
    throw Error(Fault::kBadArgument, "the stream has no \"per\" columns, so it takes no key",
                "Leave the key out.");
  }
  std::vector<std::string> names;
  for (const SqlField& column : columns) names.push_back(column.field.name);
  throw Error(
      Fault::kBadArgument,
      fmt::format("the key must be a JSON object with exactly the members {}", QuotedList(names)),
      "The function granular.stream_models lists the keys.");
}

}  // namespace

TextReader::TextReader(const SqlField& column, bool is_label)
    : reader_(column, {column.field.name, ColumnKind::kCategory}, is_label) {}

std::optional<std::string_view> TextReader::Read(NullableDatum value) {
  Cell cell;
  try {
    reader_.Read(value, cell);
  } catch (const ServerError& error) {
    // A conversion holds no resources when it fails, so the transaction can go on.
    if (error.data->sqlerrcode != ERRCODE_CHARACTER_NOT_IN_REPERTOIRE &&
        error.data->sqlerrcode != ERRCODE_UNTRANSLATABLE_CHARACTER) {
      throw;
    }
  }
  if (!cell.has_text() || cell.text.size() > kMaxKeyBytes) return std::nullopt;
  return cell.text;
}

KeyWriter::KeyWriter(std::span<const SqlField> columns) {
  for (const SqlField& column : columns) {
    types_.push_back(column.type);
    texts_.emplace_back(column, false);
  }
}

std::optional<std::string_view> KeyWriter::Write(std::span<const NullableDatum> values) {
  key_.clear();
  for (size_t column = 0; column < types_.size(); ++column) {
    if (!Append(column, values[column]) || key_.size() > kMaxKeyBytes) return std::nullopt;
  }
  return key_;
}

bool KeyWriter::Append(size_t column, NullableDatum value) {
  const auto put = [&](Tag tag, int64_t number) {
    Put(key_, tag);
    Put(key_, number);
    return true;
  };
  if (value.isnull) {
    Put(key_, Tag::kNull);
    return true;
  }
  switch (types_[column]) {
    case INT2OID:
      return put(Tag::kInteger, DatumGetInt16(value.value));
    case INT4OID:
      return put(Tag::kInteger, DatumGetInt32(value.value));
    case INT8OID:
      return put(Tag::kInteger, DatumGetInt64(value.value));
    case TIMESTAMPOID:
      return put(Tag::kTimestamp, DatumGetTimestamp(value.value));
    case TIMESTAMPTZOID:
      return put(Tag::kTimestampUtc, DatumGetTimestampTz(value.value));
    default:
      break;
  }
  const std::optional<std::string_view> text = texts_[column].Read(value);
  if (!text) {
    // As a category NaN or infinity is missing, but it makes as good a key as any.
    if (!NumberTypeOf(types_[column])) return false;
    const std::string printed = PrintValue(types_[column], value.value);
    if (printed.size() > kMaxKeyBytes) return false;
    Put(key_, Tag::kString);
    PutText(key_, printed);
    return true;
  }
  Put(key_, PrintsAsJson(types_[column], *text) ? Tag::kLiteral : Tag::kString);
  PutText(key_, *text);
  return true;
}

Datum KeyToJsonb(std::string_view key, std::span<const SqlField> columns) {
  WireReader reader(key);
  StringInfo json = CallServer(makeStringInfo);
  AppendJson(json, "{");
  for (const SqlField& column : columns) {
    if (&column != columns.data()) AppendJson(json, ",");
    AppendJsonString(json, column.field.name);
    AppendJson(json, ":");
    AppendValue(json, reader);
  }
  AppendJson(json, "}");
  return CallServer([&] { return DirectFunctionCall1(jsonb_in, CStringGetDatum(json->data)); });
}

std::optional<std::string> KeyFromJsonb(Datum jsonb, std::span<const SqlField> columns) {
  Jsonb* object = CallServer([&] { return DatumGetJsonbP(jsonb); });
  if (!JB_ROOT_IS_OBJECT(object) || JB_ROOT_COUNT(object) != columns.size()) RefuseKey(columns);
  std::vector<NullableDatum> values;
  for (const SqlField& column : columns) {
    const char* name = ToCString(column.field.name);
    JsonbValue* member = CallServer([&] {
      return getKeyJsonValueFromContainer(&object->root, name, static_cast<int>(strlen(name)),
                                          nullptr);
    });
    if (member == nullptr) RefuseKey(columns);
    const char* text = InputText(member);
    values.push_back(text == nullptr ? kNull
                                     : Present(ParseValue(column.type, text, column.field.name)));
  }
  KeyWriter writer(columns);
  return std::optional<std::string>(writer.Write(values));
}

}  // namespace granular::stream
