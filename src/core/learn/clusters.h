#pragma once

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// Sets everything in a cluster model but its task, its method and the counts of its rows.
void LearnClusters(const Plan& plan, Table& table, Model& model);

}  // namespace granular
