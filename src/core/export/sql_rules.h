#pragma once

#include <span>
#include <string>

#include "core/export/sql_features.h"

// Type-1 inference in SQL.
namespace granular {

// One name for each output of the rules.
Strings RuleOutputs(std::span<const Rule> rules, SqlFeatures& features, SqlSteps& steps);

// One name for each cluster, by rising id: its membership, times a factor that all share.
Strings ClusterWeights(const Model& model, SqlFeatures& features, SqlSteps& steps);

// Names the weights of these logarithms, of which the greatest is 1.
Strings WeightsFromLogs(std::span<const std::string> logs, std::string_view prefix,
                        SqlSteps& steps);

}  // namespace granular
