#include "core/learn/calibrate.h"

#include "core/base/cancel.h"

namespace granular {
namespace {

constexpr int kCalibrationRounds = 8;
constexpr int kJudgedRows = 4096;
constexpr double kLeastPileShare = 0.01;
constexpr double kLeastOvershoot = 0.02;  // in standard deviations of the target

void ShiftOutputs(Matrix& outputs, std::span<const double> shifts) {
  for (int i = 0; i < outputs.rows(); ++i) {
    for (int k = 0; k < outputs.columns(); ++k) outputs[i][k] += shifts[k];
  }
}

// For each output, what multiplies each label's odds by its factor.
std::vector<double> LogOdds(const Target& target, std::span<const double> factors) {
  std::vector<double> shifts;
  for (const double factor : factors.last(target.outputs())) {
    shifts.push_back(std::log(factor / factors.front()));
  }
  return shifts;
}

void Calibrate(const Problem& problem, const Table& table, std::span<Rule> rules,
               Matrix& validation) {
  const Target& target = problem.target;
  Matrix outputs = Outputs(rules, problem.z, 0, problem.rows());
  std::vector<double> factors = table.label_scales;
  std::vector<double> probabilities(factors.size());
  for (int round = 0; round < kCalibrationRounds; ++round) {
    const std::vector<double> shifts = LogOdds(target, factors);
    ShiftOutputs(outputs, shifts);
    ShiftOutputs(validation, shifts);
    for (Rule& rule : rules) {
      for (size_t k = 0; k < shifts.size(); ++k) rule.lines[k].intercept += shifts[k];
    }
    std::vector<double> observed(factors.size(), 1e-30);
    std::vector<double> expected = observed;
    for (int i = 0; i < problem.rows(); ++i) {
      PollCancel();
      target.Probabilities(outputs[i], probabilities);
      observed[static_cast<int>(problem.y[i])] += table.weights[i];
      for (size_t k = 0; k < factors.size(); ++k)
        expected[k] += table.weights[i] * probabilities[k];
    }
    for (size_t k = 0; k < factors.size(); ++k) factors[k] = observed[k] / expected[k];
    if (Extent(factors).HalfWidth() < 0.002) break;
  }
}

}  // namespace

void CalibrateLabels(const Problem& problem, const Table& table, LearnedRules& learned) {
  if (Extent(table.label_scales).HalfWidth() <= 0) return;
  Calibrate(problem, table, learned.rules, learned.validation);
  Calibrate(problem, table, {&learned.linear, 1}, learned.linear_validation);
}

Range EstimateRange(const Problem& problem, std::span<const Rule> rules) {
  const int rows = std::min(problem.rows(), kJudgedRows);
  const Range outputs = Extent(Outputs(rules, problem.z, 0, rows).flat());
  const Range encoded = problem.y_extent;
  const auto is_cap = [&](double end, double overshoot) {
    const auto pile = static_cast<double>(std::ranges::count(problem.y, end));
    return pile >= std::max(kLeastPileShare * problem.rows(), 3.0) && overshoot > kLeastOvershoot;
  };
  const Range observed = problem.target.range;
  Range range = observed.Widened(1);
  if (observed.low >= 0) range.low = std::max(range.low, 0.0);
  if (observed.high <= 0) range.high = std::min(range.high, 0.0);
  if (is_cap(encoded.low, encoded.low - outputs.low)) range.low = observed.low;
  if (is_cap(encoded.high, outputs.high - encoded.high)) range.high = observed.high;
  return range;
}

}  // namespace granular
