#pragma once

#include <string>
#include <string_view>

#include "core/model/model.h"

namespace granular {

// The text form. Reading checks everything, so that any model that it accepts can be asked.
std::string ModelToJson(const Model& model);
Model ModelFromJson(std::string_view json);

// The stored form: the same document in CBOR. Equal models have equal bytes.
std::string ModelToStorage(const Model& model);
Model ModelFromStorage(std::string_view bytes);

// Changes whenever a number that predictions depend on does.
std::string ParameterDigest(const Model& model);

}  // namespace granular
