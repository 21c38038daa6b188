#include "core/learn/rule_search.h"

#include "core/base/error.h"
#include "core/learn/features.h"
#include "core/learn/linear.h"
#include "core/learn/refine.h"
#include "core/learn/simplify.h"
#include "core/learn/split.h"

namespace granular {
namespace {

constexpr int kSeedRows = 512;
constexpr int kSeedDimensions = 32;
constexpr int kRowsPerRule = 7;
constexpr int kPatience = 3;
constexpr int kMostSeededRules = 8;
constexpr int kFidelityRows = 8192;
constexpr double kLeastGainAlone = 0.3;
constexpr double kMostAgreement = 100;
constexpr double kSteadyingRows = 30;
constexpr double kLeastNoise = 1e-6;

// Mean squared error or log loss, from the outputs for the rows from `first` on.
double Loss(const Problem& problem, const Matrix& outputs, int first) {
  const Target& target = problem.target;
  std::vector<double> probabilities(target.labels.size());
  WeightedMean loss;
  for (int i = 0, row = first; i < outputs.rows(); ++i, ++row) {
    const double y = problem.y[row];
    if (target.has_labels()) {
      target.Probabilities(outputs[i], probabilities);
      loss.Add(LogLoss(probabilities[static_cast<int>(y)]), problem.weights[row]);
    } else {
      loss.Add(Square(problem.y_extent.Clamp(outputs[i][0]) - y), problem.weights[row]);
    }
  }
  return loss.value();
}

// A few dozen validation rows choose almost at random, so there the training loss gets a say.
double SteadiedLoss(const Problem& problem, std::span<const Rule> rules, double validation_loss) {
  const int held_out = ValidationRows(problem.rows());
  if (held_out > 10 * kSteadyingRows) return validation_loss;
  const double training_loss =
      Loss(problem, Outputs(rules, problem.z, 0, problem.rows() - held_out), 0);
  return std::lerp(validation_loss, training_loss, kSteadyingRows / (kSteadyingRows + held_out));
}

// The loss of a model that ignores the inputs: the labels' entropy, or the scaled target's
// variance.
double BlindLoss(const Problem& problem) {
  if (!problem.target.has_labels()) return 1;
  std::vector<double> shares(problem.target.labels.size());
  for (int i = 0; i < problem.rows(); ++i) {
    shares[static_cast<int>(problem.y[i])] += problem.weights[i] / problem.rows();
  }
  double entropy = 0;
  for (const double share : shares) entropy += share * LogLoss(share);
  return entropy;
}

// Each doubling of the rules has to pay for itself, and by more where validation is less sure.
double Score(const Problem& problem, double loss, double blind_loss, int rules) {
  // Near zero, a further fall is worth nothing. With a rare label every log loss is small.
  const double negligible =
      problem.target.has_labels() ? std::clamp(0.015 * blind_loss, kLeastNoise, 0.01) : kLeastNoise;
  // Where most of the loss is noise, a gain is measured against the part that the inputs explain.
  const double explained = std::clamp(blind_loss / (loss + negligible) - 1, 0.05, 1.0);
  const double toll = 0.015 * explained + 1.0 / std::max(ValidationRows(problem.rows()), 1);
  return std::log(loss + negligible) + toll * std::log2(rules);
}

int MostRules(const Problem& problem, const Options& options) {
  if (problem.features() == 0 || problem.y_extent.low == problem.y_extent.high) return 1;
  const int affordable = AffordableRules(problem.features(), problem.target.outputs());
  if (options.rules > affordable) {
    throw Error(Fault::kOverLimit,
                fmt::format("option \"rules\" must be at most {} for this many inputs and labels",
                            affordable));
  }
  if (options.rules) return std::min(*options.rules, problem.rows());
  return std::max(std::min({options.max_rules, affordable, problem.rows() / kRowsPerRule}), 1);
}

// Trains ever larger rule bases on the training rows: small ones from the hierarchy, and each
// larger one by splitting the last.
class Ladder {
 public:
  Ladder(const Problem& problem, const Hierarchy& hierarchy, const Rule& linear, int rows,
         bool exactly)
      : problem_(problem),
        hierarchy_(hierarchy),
        linear_(linear),
        refiner_(problem, rows),
        exactly_(exactly) {}

  const Draft& Climb(int rules, double noise) {
    if (rules <= kMostSeededRules) {
      draft_ =
          Draft(hierarchy_.Granulate(hierarchy_.Cut(rules), problem_.features()), linear_.lines);
      refiner_.Refine(draft_, {.effort = 0.5, .noise = noise, .ramp = 0.3});
      if (!exactly_ || draft_.layout().rules == rules) return draft_;
    }
    if (!splitter_) splitter_.emplace(problem_, refiner_.rows());
    for (const int count : {(draft_.layout().rules + rules + 1) / 2, rules}) {
      DropIdleRules(draft_, problem_.z);
      draft_ = splitter_->Grow(draft_, count);
      // A new rule needs time to earn its keep before the penalties bite.
      refiner_.Refine(draft_, {.effort = 0.3, .noise = noise, .ramp = 0.7});
    }
    return draft_;
  }

 private:
  const Problem& problem_;
  const Hierarchy& hierarchy_;
  const Rule& linear_;
  Refiner refiner_;
  bool exactly_;
  std::optional<Splitter> splitter_;
  Draft draft_;
};

// Simplifies the draft and trains it on all rows. Until the strongest rule alone has a fair part of
// the gain over the linear model, the rules are pressed ever harder to fit their own rows.
std::vector<Rule> Polish(Draft draft, const Problem& problem, const Rule& linear, double noise,
                         bool exactly) {
  const auto loss = [&](std::span<const Rule> rules, bool strongest_alone) {
    const int rows = std::min(problem.rows(), kFidelityRows);
    return Loss(problem, Outputs(rules, problem.z, 0, rows, strongest_alone), 0);
  };
  std::vector<Rule> rules = draft.ToRules();
  const double goal = std::lerp(loss({&linear, 1}, false), loss(rules, false), kLeastGainAlone);
  const Refiner refiner(problem, problem.rows());
  Schedule schedule{
      .effort = 1.2, .noise = noise, .agreement = loss(rules, true) <= goal ? 1.5 : 4};
  do {
    if (!exactly) DropIdleRules(draft, problem.z);
    DropWeakTerms(draft, problem.z, exactly);
    refiner.Refine(draft, schedule);
    rules = draft.ToRules();
    if (!exactly) MergeUnconditional(rules);
    schedule.effort = 0.5;
    schedule.agreement *= 4;
  } while (schedule.agreement <= kMostAgreement && rules.size() > 1 && loss(rules, true) > goal);
  DropDeadRules(rules, problem.z);
  return rules;
}

}  // namespace

Hierarchy SeedHierarchy(const Problem& problem) {
  const int rows = std::min(problem.rows() - ValidationRows(problem.rows()), kSeedRows);
  const std::vector<double> variances = ColumnVariances(JointPoints(problem, rows, 1));
  const auto targets = variances.begin() + problem.features();
  const double ratio = std::reduce(variances.begin(), targets) /
                       std::max(std::reduce(targets, variances.end()), 1e-12);
  return Hierarchy(JointPoints(problem, rows, std::sqrt(ratio)), kSeedDimensions);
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
  const int most = MostRules(problem, options);
  if (most == 1) return result;

  // Noisy data is penalised hard and clean data is not.
  double noise = 1;
  const double blind_loss = BlindLoss(problem);
  const auto judge = [&](std::span<const Rule> rules, const Matrix& outputs, int rung) {
    const double loss = Loss(problem, outputs, training_rows);
    if (!problem.target.has_labels() && outputs.rows() > 0) {
      noise = std::clamp(loss, kLeastNoise, noise);
    }
    return Score(problem, SteadiedLoss(problem, rules, loss), blind_loss, rung);
  };
  double best_score = judge({&start, 1}, result.validation, 1);
  std::optional<Draft> best;
  Ladder ladder(problem, hierarchy, start, training_rows, exactly);
  for (int rules = 1, misses = 0; rules < most && misses < kPatience;) {
    rules = std::min(2 * rules, most);
    const Draft& draft = ladder.Climb(rules, noise);
    const std::vector<Rule> trained = draft.ToRules();
    Matrix outputs = Outputs(trained, problem.z, training_rows, n);
    const double score = judge(trained, outputs, rules);
    if (score < best_score || exactly) {
      best_score = score;
      best = draft;
      result.validation = std::move(outputs);
      misses = 0;
    } else {
      // Splitting starts from the last rung, so a miss there says more than one of new seeds.
      misses += rules > kMostSeededRules ? 2 : 1;
    }
  }
  if (best) result.rules = Polish(std::move(*best), problem, result.linear, noise, exactly);
  return result;
}

}  // namespace granular
