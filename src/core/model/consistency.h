#pragma once

#include "core/model/model.h"

// Each part of a model checks itself as it is read. These check that the parts fit together.
namespace granular {

// The inputs, features, target and rules.
void CheckRules(const Model& model);

// The description, novelty and training record.
void CheckObservations(const Model& model);

}  // namespace granular
