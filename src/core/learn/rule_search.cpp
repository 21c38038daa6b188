#include "core/learn/rule_search.h"

#include <cstdio>

#include "core/base/error.h"
#include "core/base/tune.h"
#include "core/learn/features.h"
#include "core/learn/linear.h"
#include "core/learn/refine.h"
#include "core/learn/simplify.h"

namespace granular {
namespace {

constexpr int kSeedRows = 512;
constexpr int kRowsPerRule = 10;
constexpr int kPatience = 2;
constexpr double kLeastNoise = 1e-6;

double TotalVariance(const Matrix& points, int first_column, int last_column) {
  double total = 0;
  for (int j = first_column; j < last_column; ++j) {
    WeightedMean mean;
    WeightedMean square;
    for (int i = 0; i < points.rows(); ++i) {
      mean.Add(points[i][j], 1);
      square.Add(Square(points[i][j]), 1);
    }
    total += std::max(square.value() - Square(mean.value()), 0.0);
  }
  return total;
}

// Mean squared error or log loss, from the outputs for the problem's last rows.
double ValidationLoss(const Problem& problem, const Matrix& outputs) {
  const Target& target = problem.target;
  const Range bounds = Extent(problem.y);
  std::vector<double> probabilities(target.labels.size());
  WeightedMean loss;
  for (int i = 0, row = problem.rows() - outputs.rows(); i < outputs.rows(); ++i, ++row) {
    const double y = problem.y[row];
    if (target.has_labels()) {
      target.Probabilities(outputs[i], probabilities);
      loss.Add(LogLoss(probabilities[static_cast<int>(y)]), problem.weights[row]);
    } else {
      loss.Add(Square(bounds.Clamp(outputs[i][0]) - y), problem.weights[row]);
    }
  }
  return loss.value();
}

// Each doubling of the rules has to pay for itself, and by more where validation is less sure.
double Score(const Problem& problem, double loss, int rules) {
  const double floor = problem.target.has_labels() ? Tune("FLOOR", 0.01) : kLeastNoise;
  const double toll =
      Tune("TOLL", 0.02) + Tune("TOLLN", 2.0) / std::max(ValidationRows(problem.rows()), 1);
  return std::log(loss + floor) + toll * std::log2(rules);
}

// The numbers of rules to try besides one.
std::vector<int> Ladder(const Problem& problem, const Options& options) {
  const Range values = Extent(problem.y);
  if (problem.features() == 0 || values.low == values.high) return {};
  const auto affordable = static_cast<int>(std::min<int64_t>(
      kMaxParameters / ParameterCount(1, problem.features(), problem.target.outputs()), kMaxRules));
  if (options.rules) {
    if (*options.rules > affordable) {
      throw Error(Fault::kOverLimit,
                  fmt::format("option \"rules\" must be at most {} for this many inputs and labels",
                              affordable));
    }
    return *options.rules > 1 ? std::vector{*options.rules} : std::vector<int>();
  }
  const int most = std::min(options.max_rules, affordable);
  std::vector<int> ladder;
  for (int rules = 2; rules < 2 * most; rules *= 2) {
    const int count = std::min(rules, most);
    if (count > 1 && count * Tune("RPR", kRowsPerRule) <= problem.rows()) ladder.push_back(count);
  }
  return ladder;
}

}  // namespace

Hierarchy SeedHierarchy(const Problem& problem) {
  const int rows = std::min(problem.rows() - ValidationRows(problem.rows()),
                            static_cast<int>(Tune("SEEDS", kSeedRows)));
  const Matrix plain = JointPoints(problem, rows, 1);
  const int d = problem.features();
  const double ratio =
      TotalVariance(plain, 0, d) / std::max(TotalVariance(plain, d, plain.columns()), 1e-12);
  return Hierarchy(JointPoints(problem, rows, Tune("JOINT", 1) * std::sqrt(ratio)));
}

LearnedRules SearchRules(const Problem& problem, const Hierarchy& hierarchy,
                         const Options& options) {
  const int n = problem.rows();
  const int training_rows = n - ValidationRows(n);
  const bool exactly = options.rules.has_value();
  LearnedRules result;
  result.linear = LinearRule(problem, n);
  result.rules = {result.linear};
  const Rule start = training_rows < n ? LinearRule(problem, training_rows) : result.linear;
  result.validation = result.linear_validation = Outputs({&start, 1}, problem.z, training_rows, n);
  const std::vector<int> ladder = Ladder(problem, options);
  if (ladder.empty()) return result;

  // Noisy data is penalised hard and clean data is not.
  double noise = 1;
  const auto judge = [&](const Matrix& outputs, int rules) {
    const double loss = ValidationLoss(problem, outputs);
    if (!problem.target.has_labels() && outputs.rows() > 0) {
      noise = std::clamp(loss, kLeastNoise, noise);
    }
    if (Tune("V", 0) > 0) fprintf(stderr, "K=%d loss=%.4f\n", rules, loss);
    return Score(problem, loss, rules);
  };
  double best_score = judge(result.validation, 1);
  std::optional<Draft> best;
  const Refiner refiner(problem, training_rows);
  int misses = 0;
  for (const int rules : ladder) {
    Draft draft(hierarchy.Granulate(hierarchy.Cut(rules, exactly), problem.features()),
                start.lines);
    refiner.Refine(draft, {.effort = Tune("EFFORT", 1),
                           .noise = noise,
                           .ramp = Tune("RAMP", 0.3),
                           .rate = Tune("RATE", 0.03)});
    Matrix outputs = Outputs(draft.ToRules(), problem.z, training_rows, n);
    const double score = judge(outputs, rules);
    if (score < best_score || exactly) {
      best_score = score;
      best = std::move(draft);
      result.validation = std::move(outputs);
      misses = 0;
    } else if (++misses == Tune("PATIENCE", kPatience)) {
      break;
    }
  }
  if (!best) return result;

  if (!exactly) DropIdleRules(*best, problem.z);
  DropWeakTerms(*best, problem.z, exactly);
  Refiner(problem, n)
      .Refine(*best, {.effort = Tune("POLISH", 0.5), .noise = noise, .rate = Tune("PRATE", 0.03)});
  result.rules = best->ToRules();
  if (!exactly) MergeUnconditional(result.rules);
  return result;
}

}  // namespace granular
