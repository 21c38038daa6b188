#pragma once

#include <span>
#include <vector>

#include "core/fuzzy/rule.h"
#include "core/model/target.h"
#include "core/table/table.h"

namespace granular {

// A table as plain scaled numbers, which is all that the rule learners see.
struct Problem {
  Target target;
  Matrix z;
  std::vector<double> y;  // the encoded target, or the label's index
  // The table's weights, but with the labels as common as they are in the sample, where rare ones
  // are over-represented. CalibrateLabels corrects for that afterwards. Mean 1.
  std::vector<double> weights;
  Range y_extent;

  int rows() const { return z.rows(); }
  int features() const { return z.columns(); }
};

// The target's labels or scaling. Its range is that of the sample.
Target LearnTarget(const Column& column, const Table& table, const Options& options);

// Everything but z.
Problem StartProblem(Target target, const Table& table);

// The outputs for rows first .. last - 1: of all the rules, or of each row's strongest rule alone.
Matrix Outputs(std::span<const Rule> rules, const Matrix& z, int first, int last,
               bool strongest_alone = false);

// The features of the first rows beside their target (one-hot for labels) times `target_factor`.
Matrix JointPoints(const Problem& problem, int rows, double target_factor);

std::vector<double> ColumnVariances(const Matrix& rows);

// The first rows, and more of any label that has fewer than `least_of_a_label` among them.
std::vector<int> FirstRows(const Table& table, int count, int least_of_a_label);

// The most rules of this size that the limits allow.
constexpr int AffordableRules(int features, int outputs) {
  return static_cast<int>(
      std::min<int64_t>(kMaxParameters / ParameterCount(1, features, outputs), kMaxRules));
}

}  // namespace granular
