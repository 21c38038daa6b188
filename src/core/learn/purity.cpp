#include "core/learn/purity.h"

#include <utility>

#include "core/base/cancel.h"
#include "core/fuzzy/inference.h"

namespace granular {
namespace {

constexpr int kPurityRows = 2048;
constexpr double kPriorRows = 0.5;  // of each label, or of the table's mean 0 and variance 1
constexpr double kLeastVariance = 0.05;

// Each rule's weight on each label, or its sums of 1, y and y^2.
Matrix TargetSums(const Draft& draft, const Problem& problem, int rows) {
  const bool has_labels = problem.target.has_labels();
  Matrix sums(draft.layout().rules, has_labels ? Count(problem.target.labels) : 3, kPriorRows);
  for (int r = 0; r < sums.rows() && !has_labels; ++r) sums[r][1] = 0;
  Inference inference(draft.ToRules(), problem.features());
  for (int i = 0; i < std::min(rows, kPurityRows); ++i) {
    PollCancel();
    const std::span<const double> shares = inference.Fire(problem.z[i]);
    for (int r = 0; r < sums.rows(); ++r) {
      double term = problem.weights[i] * shares[r];
      if (has_labels) {
        sums[r][static_cast<int>(problem.y[i])] += term;
      } else {
        for (double& sum : sums[r]) sum += std::exchange(term, term * problem.y[i]);
      }
    }
  }
  return sums;
}

}  // namespace

Grid<float> PurityCosts(const Draft& draft, const Problem& problem, int rows, double weight) {
  const Matrix sums = TargetSums(draft, problem, rows);
  Grid<float> costs(sums.rows(), sums.columns());
  const auto weigh = [&](double cost) { return static_cast<float>(weight * cost); };
  for (int r = 0; r < sums.rows(); ++r) {
    if (problem.target.has_labels()) {
      const double total = std::reduce(sums[r].begin(), sums[r].end());
      for (int k = 0; k < sums.columns(); ++k) costs[r][k] = weigh(LogLoss(sums[r][k] / total));
      continue;
    }
    const double mean = sums[r][1] / sums[r][0];
    const double variance = std::max(sums[r][2] / sums[r][0] - Square(mean), 0.0) + kLeastVariance;
    costs[r][0] = weigh(0.5 / variance);
    costs[r][1] = weigh(-mean / variance);
    costs[r][2] = weigh((Square(mean) / variance + std::log(variance)) / 2);
  }
  return costs;
}

}  // namespace granular
