#include "pg/model_value.h"

#include "core/base/bounded_cache.h"
#include "core/base/cbor.h"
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

// What a predictor builds beside its model.
size_t TableBytes(const Model& model) {
  constexpr size_t kLevelBytes = 128;
  size_t levels = 0;
  for (const Input& input : model.inputs) levels += input.levels.size();
  const int64_t parameters = ParameterCount(RoundUp(Count(model.rules), kLaneStep),
                                            Count(model.features), model.outputs());
  // Type-2 inference keeps three numbers for each of a term's two edges and its middle, and two for
  // its secondary set.
  const size_t type2_numbers =
      size_t{11} * RoundUp(model.type2_rules(), kLaneStep) * model.features.size();
  return (parameters + type2_numbers) * sizeof(double) + levels * kLevelBytes;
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
  loaded.bytes = 4 * stored.size() + TableBytes(loaded.predictor->model());
  return cache.Insert(digest, loaded, loaded.bytes);
}

LoadedModel LoadModelParts(Datum model, ModelParts parts) {
  if (parts == ModelParts::kAll) return LoadModel(model);
  static constexpr std::array<std::string_view, 4> kUnneeded = {"background", "description",
                                                                "training", "novelty"};
  const std::string stored =
      CborWithout(BytesOf(model).substr(kDigestBytes),
                  std::span(kUnneeded).first(parts == ModelParts::kRules ? 4 : 3));
  auto predictor = std::make_shared<Predictor>(ModelFromStorage(stored));
  // Rules, unlike descriptions, take hardly more memory decoded than stored.
  const size_t growth = predictor->model().evolver ? 4 : 2;
  return {predictor, sizeof(Predictor) + growth * stored.size() + TableBytes(predictor->model())};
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
