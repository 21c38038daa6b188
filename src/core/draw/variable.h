#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/draw/scale.h"
#include "core/model/model.h"

namespace granular::draw {

// An input, or one element of an array, as an axis in the column's own units. The value of a
// category is an index into the scale's names.
struct Variable {
  std::string name;
  int input = 0;
  int element = 0;
  std::vector<int> features;        // those that read its value, rising
  std::vector<int> level_features;  // for each name, the feature that it sets, or -1
  int levels_left_out = 0;
  Scale scale{Range{0, 1}};  // over the training rows or, if those are unknown, over the rules
  double typical = 0;

  // What one of its features is for this value, as a rule's conditions see it.
  double Encode(const Model& model, int feature, double value) const;
};

inline constexpr int kMostLevelsDrawn = 12;

// Those whose value the model reads, in its order. A category keeps its commonest levels.
std::vector<Variable> VariablesOf(const Model& model, int most_levels = kMostLevelsDrawn);

// An error that suggests the nearest name if there is none such.
const Variable& FindVariable(const Model& model, std::span<const Variable> variables,
                             std::string_view name);

}  // namespace granular::draw
