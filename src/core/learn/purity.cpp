#include "core/learn/purity.h"

#include <cmath>
#include <numeric>

#include "core/base/statistics.h"

namespace granular {
namespace {

constexpr double kPriorRows = 0.5;  // of each label, or of the table's mean 0 and variance 1
constexpr double kLeastVariance = 0.05;

}  // namespace

Grid<float> PurityCosts(const Matrix& sums, bool has_labels, double weight) {
  Grid<float> costs(sums.rows(), sums.columns());
  const auto weigh = [&](double cost) { return static_cast<float>(weight * cost); };
  for (int r = 0; r < sums.rows(); ++r) {
    if (has_labels) {
      const double total = std::reduce(sums[r].begin(), sums[r].end(), kPriorRows * sums.columns());
      for (int k = 0; k < sums.columns(); ++k) {
        costs[r][k] = weigh(LogLoss((sums[r][k] + kPriorRows) / total));
      }
      continue;
    }
    const double rows = sums[r][2] + kPriorRows;
    const double mean = sums[r][1] / rows;
    const double variance =
        std::max((sums[r][0] + kPriorRows) / rows - Square(mean), 0.0) + kLeastVariance;
    costs[r][0] = weigh(0.5 / variance);
    costs[r][1] = weigh(-mean / variance);
    costs[r][2] = weigh((Square(mean) / variance + std::log(variance)) / 2);
  }
  return costs;
}

}  // namespace granular
