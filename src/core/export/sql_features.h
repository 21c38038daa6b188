#pragma once

#include <span>
#include <string>

#include "core/export/sql_row.h"
#include "core/model/model.h"

namespace granular {

// The Encoder in SQL. Each function takes a feature's index and gives an expression, and only what
// is asked for is written.
class SqlFeatures {
 public:
  SqlFeatures(const Model& model, SqlRow& row, SqlSteps& steps);

  std::string ForLines(int j);
  std::string ForConditions(int j);
  // As for conditions, but NULL where the value is missing or the level is unknown.
  std::string WithGaps(int j);
  std::string IsKnown(int j);

  // As for lines, but not scaled.
  std::string Unscaled(int j);

 private:
  std::string Number(int j);
  // The number of the feature that the level sets, from 1; 0 if it sets none; NULL if unknown.
  std::string Code(int input);
  // Of a feature that is 0 or 1: `encode` makes a constant of each value that it can have.
  template <class Encode>
  std::string Indicator(int j, Encode encode);

  std::span<const Input> inputs_;
  std::span<const Feature> features_;
  SqlRow& row_;
  SqlSteps& steps_;
};

}  // namespace granular
