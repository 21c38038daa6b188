#include "core/learn/published.h"

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "core/cluster/prototypes.h"
#include "core/fuzzy/inference.h"
#include "core/optimize/least_squares.h"

namespace granular {
namespace {

// The least-squares system is held twice in memory.
constexpr int64_t kMostSystemValues = int64_t{4096} * kMaxPublishedCoefficients;

void CheckSize(const Problem& problem, int rules, const Options& options) {
  const int64_t coefficients = int64_t{rules} * (problem.features() + 1);
  const int64_t most =
      std::min<int64_t>(kMaxPublishedCoefficients, kMostSystemValues / problem.rows());
  const char* hint = R"(Raise the option "radius", or leave out "published".)";
  if (rules > options.max_rules) {
    throw Error(Fault::kOverLimit,
                fmt::format(R"(option "radius" of {} gives {} rules, and "max_rules" is {})",
                            options.radius, rules, options.max_rules),
                hint);
  }
  if (coefficients > most) {
    throw Error(Fault::kOverLimit,
                fmt::format(R"(option "radius" of {} gives {} coefficients, and the limit is {})",
                            options.radius, coefficients, most),
                hint);
  }
}

Matrix ClusteredPoints(const Problem& problem, bool joint) {
  if (!joint && problem.features() > 0) return problem.z;
  // One-hot columns of 0 and 2 lie as far apart as ones scaled to [-1, 1].
  return JointPoints(problem, problem.rows(), problem.target.has_labels() ? 2 : 1);
}

void SolveLines(const Problem& problem, std::vector<Rule>& rules) {
  const int size = problem.features() + 1;
  const int outputs = problem.target.outputs();
  Matrix goals(problem.rows(), outputs);
  const bool one_hot = problem.target.has_labels();
  for (int i = 0; i < problem.rows(); ++i) {
    goals[i][one_hot ? static_cast<int>(problem.y[i]) : 0] = one_hot ? 1 : problem.y[i];
  }
  const Matrix solution = MinimumNormLeastSquares(LineDesign(rules, problem.z, 0), goals);
  std::vector<double> coefficients(size);
  for (int r = 0; r < Count(rules); ++r) {
    for (int k = 0; k < outputs; ++k) {
      for (int j = 0; j < size; ++j) coefficients[j] = solution[r * size + j][k];
      rules[r].lines.push_back(LineFrom(coefficients));
    }
  }
}

}  // namespace

Matrix LineDesign(std::span<const Rule> rules, const Matrix& z, int spare_rows) {
  Inference inference(rules, z.columns());
  Matrix design(z.rows() + spare_rows, Count(rules) * (z.columns() + 1));
  for (int i = 0; i < z.rows(); ++i) {
    PollCancel();
    auto cell = design[i].begin();
    for (const double share : inference.Fire(z[i])) {
      for (const double value : z[i]) *cell++ = share * value;
      *cell++ = share;
    }
  }
  return design;
}

std::vector<Rule> PublishedRules(const Problem& problem, const Options& options) {
  const Matrix points = ClusteredPoints(problem, options.joint);
  const Bodies bodies = PublishedGravity(points, options.radius, options.delta);
  CheckSize(problem, bodies.count(), options);
  std::vector<Rule> rules = GravityGranules(points, bodies, options.radius);
  for (Rule& rule : rules) {
    rule = {std::move(rule.terms), 0, {}};
    rule.terms.resize(problem.features());  // without the target's columns
  }
  SolveLines(problem, rules);
  return rules;
}

}  // namespace granular
