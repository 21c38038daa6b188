#pragma once

#include <memory>
#include <string_view>

#include "core/model/predictor.h"
#include "pg/server.h"

// A granular.model value is 16 bytes of the SHA-256 of the stored form, and then the stored form.
namespace granular {

Datum ModelDatum(const Model& model);

// For a model that may come from another database. Text that this one cannot hold is refused now,
// rather than when it is dumped.
Datum ImportedModelDatum(const Model& model);

struct LoadedModel {
  std::shared_ptr<Predictor> predictor;
  size_t bytes;  // roughly, in memory
};

// Decodes the value, unless this backend has done so lately.
LoadedModel LoadModel(Datum model);

inline constexpr size_t kBackendCacheBytes = size_t{16} << 20;

// What a question needs of a model. The rules alone take about a third of its memory.
enum class ModelParts { kAll, kRulesAndNovelty, kRules };

// For a query of more models than the backend keeps. It keeps none of these.
LoadedModel LoadModelParts(Datum model, ModelParts parts);

std::string_view ModelDigest(Datum model);

// Bytes that no other model has within this transaction, found without fetching the value. Its
// address would not do: other rows reuse it.
std::string_view ModelIdentity(Datum model);

}  // namespace granular
