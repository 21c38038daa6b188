#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/model/model.h"

namespace granular {

struct ClusterText {
  int64_t id;
  std::optional<double> share;  // of the training rows, if the model records it
  std::string description;
  std::string center_json;  // by input, in the columns' own units
};

// For a ClusterText.
std::string TraitsText(const Model& model, std::span<const Condition> traits);
std::string CenterJson(const Model& model, std::span<const Typical> center);

// The clusters of a cluster model, by rising id. Where the model has no description, their rules
// stand in for what was observed.
std::vector<ClusterText> ClusterTexts(const Model& model);

}  // namespace granular
