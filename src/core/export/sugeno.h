#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/export/identifiers.h"
#include "core/export/text.h"
#include "core/model/model.h"

namespace granular {

struct SugenoVariable {
  std::string name;
  std::string meaning;  // for a comment: one line, with the user's own names in quotes
  Range range;
  Range reach;  // of an input: see Feature
};

// A model's type-1 rules as other fuzzy tools hold them, with an input for each feature and all
// numbers in the variables' own units.
struct SugenoSystem {
  std::string name;
  Strings notes;  // for comments
  std::vector<SugenoVariable> inputs;
  std::vector<SugenoVariable> outputs;  // a cluster's is its membership
  std::vector<Rule> rules;              // the greatest log_weight is 0
  Identifiers identifiers;
};

void RequireType1Rules(const Model& model, std::string_view format);

// `format` names the format in errors.
SugenoSystem SugenoOf(const Model& model, std::string_view format);

// In quotes and on one line.
std::string CommentText(std::string_view text);

// A line's slopes for all inputs and then its intercept, with spaces between.
std::string Coefficients(const Line& line);

}  // namespace granular
