#include "core/learn/problem.h"

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/fuzzy/inference.h"

namespace granular {
namespace {

// Zeros have no logarithm; counts then get the usual ln(1 + y).
double LogShift(std::span<const double> values) {
  double least_positive = kInfinity;
  for (const double y : values)
    least_positive = y > 0 ? std::min(least_positive, y) : least_positive;
  if (Extent(values).low > 0) return 0;
  return std::isinf(least_positive) ? 1 : least_positive;
}

}  // namespace

Target LearnTarget(const Column& column, const Table& table, const Options& options) {
  Target target;
  static_cast<Column&>(target) = column;
  if (target.has_labels()) {
    target.labels = table.target.levels;
    target.link = options.published ? Link::kScore : Link::kLogit;
    return target;
  }
  std::vector<double> values = table.target.values;
  target.range = Extent(values);
  if (options.log_target) target.log_shift = LogShift(values);
  if (target.log_shift) {
    for (double& value : values) value = target.Encode(value);
  }
  target.scaling = options.published ? UnitScaling(Extent(values)) : StandardScaling(values);
  return target;
}

Problem StartProblem(Target target, const Table& table) {
  Problem problem{std::move(target), {}, table.target.values, table.weights, {}};
  if (problem.target.has_labels()) {
    for (int i = 0; i < table.rows(); ++i) {
      problem.weights[i] /= table.label_scales[static_cast<int>(problem.y[i])];
    }
    ScaleToMeanOne(problem.weights);
  } else {
    for (double& y : problem.y) y = problem.target.Encode(y);
  }
  problem.y_extent = Extent(problem.y);
  return problem;
}

Matrix Outputs(std::span<const Rule> rules, const Matrix& z, int first, int last,
               bool strongest_alone) {
  Inference inference(rules, z.columns());
  Matrix outputs(last - first, Count(rules.front().lines));
  for (int i = first; i < last; ++i) {
    PollCancel();
    std::ranges::copy(inference.Infer(z[i]), outputs[i - first].begin());
    if (!strongest_alone) continue;
    const int strongest = ArgMax(inference.shares());
    for (int k = 0; k < outputs.columns(); ++k) {
      outputs[i - first][k] = inference.LineValue(strongest, k);
    }
  }
  return outputs;
}

Matrix JointPoints(const Problem& problem, int rows, double target_factor) {
  const int d = problem.features();
  const bool one_hot = problem.target.has_labels();
  Matrix points(rows, d + (one_hot ? Count(problem.target.labels) : 1));
  for (int i = 0; i < rows; ++i) {
    std::ranges::copy(problem.z[i], points[i].begin());
    const double y = problem.y[i];
    points[i][d + (one_hot ? static_cast<int>(y) : 0)] = target_factor * (one_hot ? 1 : y);
  }
  return points;
}

std::vector<double> ColumnVariances(const Matrix& rows) {
  std::vector<double> variances(rows.columns());
  for (int j = 0; j < rows.columns(); ++j) {
    WeightedMean mean;
    WeightedMean square;
    for (int i = 0; i < rows.rows(); ++i) mean.Add(rows[i][j], 1);
    for (int i = 0; i < rows.rows(); ++i) square.Add(Square(rows[i][j] - mean.value()), 1);
    variances[j] = square.value();
  }
  return variances;
}

std::vector<int> FirstRows(const Table& table, int count, int least_of_a_label) {
  if (!table.target.is_category()) return Indices(std::min(table.rows(), count));
  std::vector<int> seen(table.target.levels.size());
  return IndicesWhere(table.rows(), [&](int i) {
    return seen[static_cast<int>(table.target.values[i])]++ < least_of_a_label || i < count;
  });
}

}  // namespace granular
