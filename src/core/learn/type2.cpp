#include "core/learn/type2.h"

#include "core/base/error.h"
#include "core/learn/conformal.h"
#include "core/learn/intervals.h"
#include "core/learn/published_type2.h"
#include "core/learn/relevance.h"

namespace granular {
namespace {

constexpr int kPublishedRules = 5;
constexpr int kMostSubtractiveRules = 16;

// A calibrated classifier's type-2 rules only describe the labels, and are kept small: each term
// widens a grade, which after a dozen runs from 0 to 1.
constexpr int kDescribingFeatures = 4;
constexpr int kDescribingRows = 1000;
constexpr int kDescribingPeaks = 4;

Type2Recipe RecipeOf(const Options& options) {
  const auto recipe = [&](Footprint footprint, Secondary secondary, Optimizer optimizer) {
    if (!options.footprint) return Type2Recipe{Footprint::kNone, Secondary::kNone, optimizer};
    return Type2Recipe{footprint, secondary, optimizer, options.secondary_sigma};
  };
  switch (options.method) {
    case Method::kIt2Justifiable:
      return recipe(Footprint::kJustifiable, Secondary::kNone, Optimizer::kSwarm);
    case Method::kIt2TwoSampleSubtractive:
      return recipe(Footprint::kTwoSampleSubtractive, Secondary::kNone, Optimizer::kCuckoo);
    case Method::kIt2TwoSampleFcm:
      return recipe(Footprint::kTwoSampleFcm, Secondary::kNone, Optimizer::kCuckoo);
    case Method::kGt2Constant:
      return recipe(Footprint::kNone, Secondary::kConstant, Optimizer::kSwarm);
    case Method::kGt2Scaled:
      return recipe(Footprint::kNone, Secondary::kScaled, Optimizer::kSwarm);
    default:
      GRANULAR_CHECK(options.method == Method::kIt2Variation);
      return recipe(Footprint::kVariation, Secondary::kNone, Optimizer::kCuckoo);
  }
}

// Subtractive clustering finds its own number of rules, up to `peaks`.
int RulesOfALabel(const Problem& problem, const Type2Recipe& recipe, int rules, int peaks) {
  if (recipe.footprint != Footprint::kTwoSampleSubtractive) return rules;
  return std::clamp(kMaxRules / Count(problem.target.labels), 1, peaks);
}

Calibration CalibrateLabelSets(const HeldOut& held, double coverage) {
  std::vector<double> scores(held.rows.rows());
  for (int i = 0; i < held.rows.rows(); ++i) {
    scores[i] = 1 - held.answers[i][static_cast<int>(held.rows.target.values[i])];
  }
  return Conformalize(scores, held.rows.weights, coverage);
}

}  // namespace

void LearnCalibratedType2(const Table& table, const Problem& problem,
                          const std::optional<HeldOut>& held, const Options& options,
                          Model& model) {
  const Type2Recipe recipe = RecipeOf(options);
  const double coverage = options.coverage;
  Random random(options.seed);
  Type2& type2 = model.type2.emplace();
  if (!held) {
    type2.calibration.emplace().coverage = coverage;
  } else if (model.target.has_labels()) {
    type2.calibration = CalibrateLabelSets(*held, coverage);
    const LabelRuleSettings settings{
        FeaturesMostSeparating(problem.z, problem.y, kDescribingFeatures),
        RulesOfALabel(problem, recipe, 1, kDescribingPeaks), kDescribingRows, false};
    type2.base = LabelRules(problem, model.features, settings, recipe, random);
  } else {
    type2 = LearnIntervals(model, table, problem.z, *held, recipe, coverage, random);
  }
  if (type2.calibration->ScoreAt(coverage) < kInfinity) return;
  const double needed =
      std::max<double>(std::ceil(coverage / (1 - coverage) - 1e-6), kLeastCalibratedRows);
  model.training->notes.push_back(fmt::format(
      "too few rows for coverage {}, so {}; it takes {} held-out rows that differ, and more if "
      "their weights are uneven",
      coverage,
      model.target.has_labels() ? "every label is plausible" : "its intervals are unbounded",
      needed));
}

void LearnPublishedType2(Problem& problem, const Options& options, Model& model) {
  const Type2Recipe recipe = RecipeOf(options);
  Random random(options.seed);
  Type2RuleBase& base = model.type2.emplace().base;
  if (problem.target.has_labels()) {
    const int rules =
        RulesOfALabel(problem, recipe, options.rules.value_or(1), kMostSubtractiveRules);
    base = LabelRules(problem, model.features,
                      {Indices(problem.features()), rules, problem.rows(), true}, recipe, random);
  } else {
    const bool finds_count = recipe.footprint == Footprint::kTwoSampleSubtractive;
    const int rules = finds_count ? kMostSubtractiveRules : options.rules.value_or(kPublishedRules);
    ShiftToUnitCube(problem, model.features);
    base =
        PublishedIntervalRules(problem, model.features, recipe, rules, options.iterations, random);
  }
  model.target = problem.target;
  model.target.range = Range();
  model.training->notes.emplace_back(
      "the published method is not calibrated, so it promises no coverage");
}

}  // namespace granular
