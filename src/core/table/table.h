#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/table/feature.h"
#include "core/table/plan.h"

namespace granular {

class Sample;

// The values of one number, category or array element. NaN is missing, and a category's value is
// an index into `levels`, which are sorted.
struct Series {
  int input = 0;
  int element = 0;
  std::vector<double> values;
  std::vector<std::string> levels;
  Range plausible = {};  // numbers outside it were made missing

  bool is_category() const { return !levels.empty(); }
};

// The sample as the learners see it: column by column, with the rows in a random order that
// depends on nothing but their values and the seed.
struct Table {
  std::vector<Input> inputs;
  std::map<std::string, std::string> ignored;
  std::vector<Series> series;
  Series target;                     // empty for clusters
  std::vector<double> weights;       // how much of the whole table each row stands for; mean 1
  std::vector<double> label_scales;  // for each label, its rows in the table per row drawn
  int64_t rows_used = 0;

  int rows() const { return Count(weights); }
  int SeriesOf(const Feature& feature) const;

  // Keeps these rows, in this order.
  Table Subset(std::span<const int> chosen) const;
};

// The sample must have a usable row.
Table MakeTable(const Plan& plan, Sample& sample);

}  // namespace granular
