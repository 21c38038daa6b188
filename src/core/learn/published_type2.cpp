#include "core/learn/published_type2.h"

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "core/fuzzy/type2_inference.h"
#include "core/learn/footprints.h"
#include "core/learn/published.h"
#include "core/optimize/least_squares.h"
#include "core/optimize/population.h"

namespace granular {
namespace {

// Plain least squares is all but singular here, and the mean of two such fits is useless.
constexpr double kRidge = 0.001;

constexpr Range kFirstSpreads{0, 0.09};
constexpr int kParticles = 30;
constexpr int kSwarmIterations = 50;
constexpr double kMissWeight = 0.8;  // the rest is on the width
constexpr int kNests = 25;
constexpr int kGenerations = 100;
constexpr double kCuckooStep = 0.01;

// Coefficients and spreads are both laid out rule by rule, with the slopes before the constant.
void SetConsequents(std::span<Type2Rule> rules, std::span<const double> coefficients,
                    std::span<const double> spreads) {
  const size_t size = coefficients.size() / rules.size();
  for (size_t r = 0; r < rules.size(); ++r) {
    Line line = LineFrom(coefficients.subspan(r * size, size));
    Line spread = spreads.empty() ? Line() : LineFrom(spreads.subspan(r * size, size));
    rules[r].intercept = {line.intercept - spread.intercept, line.intercept + spread.intercept};
    rules[r].slopes = std::move(line.slopes);
    rules[r].spreads = std::move(spread.slopes);
  }
}

// For the type-1 system that has one end of each centre's range.
std::vector<double> LeastSquares(const Problem& problem, std::span<const Type2Rule> rules,
                                 double Range::*end) {
  std::vector<Rule> type1(rules.size());
  for (size_t r = 0; r < rules.size(); ++r) {
    for (const Type2Term& term : rules[r].terms) {
      type1[r].terms.push_back({term.feature, term.center.*end, term.sigma.high});
    }
  }
  const int size = Count(rules) * (problem.features() + 1);
  Matrix design = LineDesign(type1, problem.z, size);
  Matrix goals(design.rows(), 1);
  std::ranges::copy(problem.y, goals.data());
  for (int j = 0; j < size; ++j) design[problem.rows() + j][j] = std::sqrt(kRidge);
  const Matrix solution = MinimumNormLeastSquares(design, goals);
  return {solution.flat().begin(), solution.flat().end()};
}

// The interval of every row, for any consequents. The rules fire only once.
class TrainingIntervals {
 public:
  TrainingIntervals(const Problem& problem, const Type2RuleBase& base)
      : problem_(problem), consequents_(Count(base.rules)) {
    Type2Inference inference(base);
    for (int i = 0; i < problem.rows(); ++i) {
      PollCancel();
      inference.Fire(problem.z[i]);
      firings_.push_back(inference.planes().front().firing);
    }
  }

  // Calls visit(interval, target) for each row.
  template <class Visit>
  void ForEach(std::span<const Type2Rule> rules, Visit visit) {
    for (int i = 0; i < problem_.rows(); ++i) {
      if (i % 64 == 0) PollCancel();
      consequents_.Set([&](int r) { return rules[r].Consequent(problem_.z[i]); });
      visit(firings_[i].Reduce(consequents_), problem_.y[i]);
    }
  }

 private:
  const Problem& problem_;
  std::vector<Firing> firings_;
  Consequents consequents_;
};

Matrix UniformStart(int members, std::span<const Range> box, Random& random) {
  Matrix start(members, Count(box));
  for (int i = 0; i < members; ++i) {
    for (int j = 0; j < Count(box); ++j)
      start[i][j] = std::lerp(box[j].low, box[j].high, random.Uniform());
  }
  return start;
}

// Least squares gives the coefficients, and a swarm trades misses against width.
void TuneSpreads(const Problem& problem, int iterations, Random& random, Type2RuleBase& base) {
  std::vector<double> coefficients = LeastSquares(problem, base.rules, &Range::low);
  std::ranges::transform(coefficients, LeastSquares(problem, base.rules, &Range::high),
                         coefficients.begin(),
                         [](double a, double b) { return std::midpoint(a, b); });
  TrainingIntervals intervals(problem, base);
  const Cost cost = [&](std::span<const double> spreads) {
    SetConsequents(base.rules, coefficients, spreads);
    double misses = 0;
    double widths = 0;
    intervals.ForEach(base.rules, [&](Range interval, double y) {
      misses += Square(y - interval.Clamp(y));
      widths += Square(interval.high - interval.low);
    });
    return kMissWeight * std::sqrt(misses) + (1 - kMissWeight) * std::sqrt(widths);
  };
  const Matrix start =
      UniformStart(kParticles, std::vector(coefficients.size(), kFirstSpreads), random);
  const std::vector<Range> box(coefficients.size(), {0, 1});
  SetConsequents(base.rules, coefficients, ParticleSwarm(cost, start, box, iterations, random));
}

// Cuckoo search finds coefficients and spreads together, by the error of the interval's middle.
void TuneConsequents(const Problem& problem, int generations, Random& random, Type2RuleBase& base) {
  const size_t size = base.rules.size() * (problem.features() + 1);
  const auto set = [&](std::span<const double> x) {
    SetConsequents(base.rules, x.first(size), x.last(size));
  };
  TrainingIntervals intervals(problem, base);
  const Cost cost = [&](std::span<const double> x) {
    set(x);
    double squares = 0;
    intervals.ForEach(base.rules,
                      [&](Range interval, double y) { squares += Square(interval.Middle() - y); });
    return squares;
  };
  std::vector<Range> box(size, {-1, 1});
  box.resize(2 * size, kFirstSpreads);
  set(CuckooSearch(cost, UniformStart(kNests, box, random), box, generations, kCuckooStep, random));
}

void CheckSize(int64_t size, int64_t most, std::string_view what) {
  if (size <= most) return;
  throw Error(
      Fault::kOverLimit,
      fmt::format("the published method would have {} {}, and the limit is {}", size, what, most),
      R"(Use fewer "inputs" or rules, or leave out "published".)");
}

Type2RuleBase EmptyBase(const Type2Recipe& recipe) {
  return {{}, recipe.secondary, recipe.secondary_sigma};
}

}  // namespace

void ShiftToUnitCube(Problem& problem, std::span<Feature> features) {
  const auto shift = [](Scaling& scaling) {
    const Scaling old = scaling;
    scaling = {old.Undo(-1), ClampFinite(2 * old.scale)};
    return Scaling{-1, scaling.scale / old.scale};
  };
  for (int j = 0; j < Count(features); ++j) {
    PollCancel();
    const Scaling change = shift(features[j].scaling);
    for (int i = 0; i < problem.rows(); ++i) problem.z[i][j] = change.Apply(problem.z[i][j]);
  }
  if (Extent(problem.y).HalfWidth() == 0) return;
  const Scaling change = shift(problem.target.scaling);
  for (double& y : problem.y) y = change.Apply(y);
}

Type2RuleBase PublishedIntervalRules(const Problem& problem, std::span<const Feature> features,
                                     const Type2Recipe& recipe, int rules,
                                     std::optional<int> iterations, Random& random) {
  const auto check = [&](int64_t count) {
    CheckSize(count * (problem.features() + 1), kMaxType2Coefficients, "coefficients");
  };
  check(1);
  std::vector<Range> zeros;
  for (const Feature& feature : features) zeros.push_back({feature.Encode(0), feature.Encode(0)});
  Type2RuleBase base = EmptyBase(recipe);
  base.rules = PublishedPremises(JointPoints(problem, problem.rows(), 1), zeros, recipe.footprint,
                                 rules, random);
  check(Count(base.rules));
  if (recipe.secondary != Secondary::kNone) {
    SetConsequents(base.rules, LeastSquares(problem, base.rules, &Range::low), {});
  } else if (recipe.optimizer == Optimizer::kSwarm) {
    TuneSpreads(problem, iterations.value_or(kSwarmIterations), random, base);
  } else {
    TuneConsequents(problem, iterations.value_or(kGenerations), random, base);
  }
  return base;
}

Type2RuleBase LabelRules(const Problem& problem, std::span<const Feature> features,
                         const LabelRuleSettings& settings, const Type2Recipe& recipe,
                         Random& random) {
  const std::vector<int>& chosen = settings.features;
  Matrix cube = problem.z.Columns(chosen);
  const std::vector<Scaling> scalings = ScaleToUnitCube(cube);
  // From a whole range away, no variation is above a third. From the ends, a 0/1 feature would
  // have all but 1, and every grade would run from 0 to 1.
  std::vector<Range> origins(chosen.size(), {-1, 2});
  for (int j = 0; j < Count(chosen) && settings.from_zero; ++j) {
    origins[j].low = origins[j].high = scalings[j].Apply(features[chosen[j]].Encode(0));
  }
  std::vector<std::vector<int>> members(problem.target.labels.size());
  for (int i = 0; i < problem.rows(); ++i) {
    std::vector<int>& rows = members[static_cast<int>(problem.y[i])];
    if (Count(rows) < settings.rows) rows.push_back(i);
  }
  Type2RuleBase base = EmptyBase(recipe);
  for (int label = 0; label < Count(members); ++label) {
    for (Type2Rule& rule : PublishedPremises(cube.Rows(members[label]), origins, recipe.footprint,
                                             settings.rules, random)) {
      rule.label = label;
      for (Type2Term& term : rule.terms) {
        const Scaling& unit = scalings[term.feature];
        const auto center = [&](double x) {
          return std::clamp(unit.Undo(x), -kMaxMagnitude, kMaxMagnitude);
        };
        const auto sigma = [&](double x) {
          return std::clamp(x * unit.scale, 1 / kMaxMagnitude, kMaxMagnitude);
        };
        term = {chosen[term.feature],
                {center(term.center.low), center(term.center.high)},
                {sigma(term.sigma.low), sigma(term.sigma.high)}};
      }
      base.rules.push_back(std::move(rule));
    }
    CheckSize(Count(base.rules), MostType2Rules(Count(chosen)), "rules");
  }
  return base;
}

}  // namespace granular
