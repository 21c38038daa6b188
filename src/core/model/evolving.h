#pragma once

#include <map>
#include <string>

#include "core/model/model.h"

namespace granular {

// `ignored` names the columns that were left out, each with the reason.
Model ModelOf(Evolver evolver, std::map<std::string, std::string> ignored = {});

// The part of the format that follows the task. Reading checks everything.
void TransferEvolving(Archive& archive, Model& model);

}  // namespace granular
