#include "pg/model_value.h"

#include "core/base/bounded_cache.h"
#include "core/base/error.h"
#include "core/model/format.h"
#include "pg/datum.h"

extern "C" {
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
}

namespace granular {
namespace {

constexpr size_t kDigestBytes = 16;
// The binary form is this byte and then the JSON in UTF-8, as with jsonb.
constexpr char kBinaryVersion = 1;

size_t PanelBytes(const Model& model) {
  const int64_t parameters = ParameterCount(RoundUp(Count(model.rules), kLaneStep),
                                            Count(model.features), model.outputs());
  // Type-2 inference keeps three numbers for each of a term's two edges and its middle, and two for
  // its secondary set.
  const size_t type2_numbers =
      size_t{11} * RoundUp(model.type2_rules(), kLaneStep) * model.features.size();
  return (parameters + type2_numbers) * sizeof(double);
}

// Of a predictor whose model has nothing but its inputs, its rules and perhaps its novelty.
size_t BareModelBytes(const Model& model) {
  constexpr size_t kTextBytes = 128;  // beside its characters
  size_t bytes = sizeof(Predictor) + 2 * PanelBytes(model) + model.inputs.size() * sizeof(Input) +
                 2 * model.features.size() * sizeof(Feature) + model.rules.size() * kTextBytes;
  for (const std::string& label : model.target.labels) bytes += label.size() + kTextBytes;
  for (const Input& input : model.inputs) {
    for (const std::string& level : input.levels) bytes += 2 * level.size() + kTextBytes;
  }
  size_t numbers = model.novelty ? 4 * model.novelty->granules.size() * model.features.size() : 0;
  if (model.is_calibrated()) numbers += 2 * model.type2->calibration->levels.size();
  return bytes + numbers * sizeof(double);
}

std::string JsonOfModel(Datum model) { return ModelToJson(LoadModel(model).predictor->model()); }

Datum ModelDatumFromJson(std::string_view json) { return ImportedModelDatum(ModelFromJson(json)); }

Datum In(FunctionCallInfo fcinfo) { return ModelDatumFromJson(ToUtf8(PG_GETARG_CSTRING(0))); }

Datum Out(FunctionCallInfo fcinfo) {
  return CStringGetDatum(ToCString(JsonOfModel(PG_GETARG_DATUM(0))));
}

Datum Receive(FunctionCallInfo fcinfo) {
  const std::string_view bytes = ReceivedBytes(PG_GETARG_DATUM(0));
  if (!bytes.starts_with(kBinaryVersion)) {
    throw Error(Fault::kDamagedValue, "invalid model: the binary form must start with the byte 1");
  }
  return ModelDatumFromJson(bytes.substr(1));
}

Datum Send(FunctionCallInfo fcinfo) {
  return BytesDatum(kBinaryVersion + JsonOfModel(PG_GETARG_DATUM(0)));
}

Datum FromJsonb(FunctionCallInfo fcinfo) { return ModelDatumFromJson(JsonOf(PG_GETARG_DATUM(0))); }

Datum ToJsonb(FunctionCallInfo fcinfo) { return JsonbDatum(JsonOfModel(PG_GETARG_DATUM(0))); }

}  // namespace

std::string_view ModelDigest(Datum model) {
  varlena* value = AsVarlena(model);
  if (VARATT_IS_COMPRESSED(value) || VARATT_IS_EXTERNAL(value)) {
    value = CallServer([&] { return pg_detoast_datum_slice(value, 0, kDigestBytes); });
  }
  return BytesOf(PointerGetDatum(value)).substr(0, kDigestBytes);
}

Datum ModelDatum(const Model& model) {
  const std::string stored = ModelToStorage(model);
  const Datum bytes = BytesDatum(stored);
  const Datum digest = CallServer([&] { return DirectFunctionCall1(sha256_bytea, bytes); });
  return BytesDatum(std::string(BytesOf(digest).substr(0, kDigestBytes)) + stored);
}

Datum ImportedModelDatum(const Model& model) {
  if (GetDatabaseEncoding() != PG_UTF8) ToCString(ModelToJson(model));
  return ModelDatum(model);
}

LoadedModel LoadModel(Datum model) {
  static BoundedCache<LoadedModel> cache(kBackendCacheBytes);
  const std::string_view digest = ModelDigest(model);
  if (const LoadedModel* found = cache.Find(digest)) return *found;
  const std::string_view stored = BytesOf(model).substr(kDigestBytes);
  LoadedModel loaded{std::make_shared<Predictor>(ModelFromStorage(stored)), 0};
  loaded.bytes = 4 * stored.size() + PanelBytes(loaded.predictor->model());
  return cache.Insert(digest, loaded, loaded.bytes);
}

LoadedModel LoadModelParts(Datum model, ModelParts parts) {
  if (parts == ModelParts::kAll) return LoadModel(model);
  const std::string_view stored = BytesOf(model).substr(kDigestBytes);
  Model decoded = ModelFromStorage(stored);
  decoded.description.reset();
  decoded.training.reset();
  decoded.background = std::vector<std::vector<double>>();
  if (parts == ModelParts::kRules) decoded.novelty.reset();
  const size_t bytes = decoded.evolver ? 4 * stored.size() : BareModelBytes(decoded);
  return {std::make_shared<Predictor>(std::move(decoded)), bytes};
}

std::string_view ModelIdentity(Datum model) {
  varlena* value = AsVarlena(model);
  // A toast pointer is longer than a digest, so the two cannot be confused.
  if (!VARATT_IS_EXTERNAL_ONDISK(value)) return ModelDigest(model);
  return {reinterpret_cast<const char*>(value), VARSIZE_EXTERNAL(value)};
}

GRANULAR_ENTRY(model_in, In)
GRANULAR_ENTRY(model_out, Out)
GRANULAR_ENTRY(model_recv, Receive)
GRANULAR_ENTRY(model_send, Send)
GRANULAR_ENTRY(model_from_jsonb, FromJsonb)
GRANULAR_ENTRY(model_to_jsonb, ToJsonb)

}  // namespace granular
