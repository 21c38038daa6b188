#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/model.h"

namespace granular {

struct ListedRule {
  std::string sentence;
  std::optional<double> support;  // if the model records it
  std::optional<int64_t> cluster;
  std::string conditions_json;
  std::string consequent_json;
};

enum class RuleParts { kWords, kWordsAndJson };

// The rules of any model, the type-2 ones last. A rule's id is its place in this list, from 1.
std::vector<ListedRule> ListRules(const Model& model, RuleParts parts);

}  // namespace granular
