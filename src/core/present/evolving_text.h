#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/model.h"
#include "core/present/cluster_text.h"

namespace granular {

// A rule of an evolving model: a sentence, and its exact parameters in the columns' own units.
struct BoxRuleText {
  std::string sentence;
  double support;
  std::string conditions_json;
  std::string consequent_json;
  std::optional<int64_t> cluster;
};

// By falling support.
std::vector<BoxRuleText> BoxRuleTexts(const Model& model);

// By rising id.
std::vector<ClusterText> EvolvingClusterTexts(const Model& model);

}  // namespace granular
