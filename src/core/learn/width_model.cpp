#include "core/learn/width_model.h"

#include <cmath>

#include "core/base/cancel.h"
#include "core/learn/footprints.h"
#include "core/learn/relevance.h"
#include "core/model/calibration.h"
#include "core/optimize/population.h"
#include "core/optimize/size_regression.h"

namespace granular {
namespace {

constexpr int kMostFeatures = 24;
constexpr int kClusteredRows = 1000;
constexpr int kRowsPerRule = 25;
constexpr int kMostRules = 8;
constexpr double kUsualShare = 0.99;
constexpr double kFarFactor = 10;

// The regression penalises all columns alike, so a larger column is penalised less.
constexpr double kShareColumn = 3;
constexpr double kBendColumn = 1.5;

constexpr int kTunedRows = 2048;
constexpr int kMembers = 16;
constexpr int kRounds = 30;
constexpr double kCuckooStep = 0.5;

// The search scales each side of all rules together, and then each side of each rule.
struct Variable {
  double start_sigma;
  double penalty;
};
constexpr Variable kWholeSide{0.3, 3};
constexpr Variable kOneRule{0.1, 40};

// The size beyond which an error is no guide to the others.
double FarError(std::span<const double> errors) {
  std::vector<double> sizes(errors.size());
  std::ranges::transform(errors, sizes.begin(), ErrorSize);
  return std::max(kFarFactor * Quantile(Sorted(sizes), 0.9), 1.0);
}

std::vector<Type2Rule> FindPremises(const Matrix& z, std::span<const int> features,
                                    Footprint footprint, Random& random) {
  Matrix points(std::min(z.rows(), kClusteredRows), Count(features));
  std::vector<double> least_sigmas;
  for (const int feature : features) {
    const int j = Count(least_sigmas);
    std::vector<double> values(points.rows());
    for (int i = 0; i < points.rows(); ++i) values[i] = points[i][j] = z[i][feature];
    // Having a rare level does not put a row far from the data.
    const Range ends = Extent(values);
    const bool is_flag =
        std::ranges::all_of(values, [&](double x) { return x == ends.low || x == ends.high; });
    least_sigmas.push_back(is_flag ? 1 : 0);
  }
  const int count = std::clamp(z.rows() / kRowsPerRule, 2, kMostRules);
  std::vector<Type2Rule> rules = ShrunkPremises(points, least_sigmas, footprint, count, random);
  for (Type2Rule& rule : rules) {
    for (Type2Term& term : rule.terms) term.feature = features[term.feature];
  }
  return rules;
}

// Sets the trend and the usual distance, and returns the typical size of an error under each rule.
std::vector<double> FitTrend(const HeldOutErrors& rows, std::span<const double> sizes,
                             std::span<const int> features, WidthModel& model) {
  const int rules = Count(model.base.rules);
  std::vector<int> inputs(features.begin(), features.end());
  inputs.push_back(rows.z.columns());
  Type2Inference inference(model.base);
  Matrix design(rows.rows(), rules + 2 * Count(inputs));
  std::vector<double> distances;
  for (int i = 0; i < rows.rows(); ++i) {
    PollCancel();
    inference.Fire(rows.z[i]);
    distances.push_back(inference.Distance());
    auto cell = design[i].begin();
    for (const double share : inference.Shares()) *cell++ = kShareColumn * share;
    for (const int j : inputs) {
      const double v = TrendInput(j < rows.z.columns() ? rows.z[i][j] : rows.estimates[i]);
      *cell++ = v;
      *cell++ = kBendColumn * std::abs(v);
    }
  }
  const std::vector<double> line =
      FitLogSize(design, sizes, rows.weights, std::max(100, 10 * Count(inputs)));
  Widths& widths = model.widths;
  widths.usual_distance = Quantile(Sorted(distances), kUsualShare);
  widths.slopes = widths.bends = std::vector<double>(rows.z.columns() + 1);
  auto coefficient = line.begin();
  std::vector<double> typical(rules);
  for (double& size : typical) size = std::exp(line.back() + kShareColumn * *coefficient++);
  for (const int j : inputs) {
    widths.slopes[j] = *coefficient++;
    widths.bends[j] = kBendColumn * *coefficient++;
  }
  return typical;
}

// The half-widths of the first rows, for any widths of the rules. The rules fire only once.
class HalfWidths {
 public:
  HalfWidths(const HeldOutErrors& rows, const WidthModel& model)
      : ranked_(Count(model.base.rules)) {
    const int count = std::min(rows.rows(), kTunedRows);
    const Panel empty(count, Count(model.base.rules));
    Type2Inference inference(model.base);
    for (const AlphaPlane& plane : inference.planes())
      planes_.push_back({plane.weight, empty, empty});
    for (int i = 0; i < count; ++i) {
      PollCancel();
      trends_.push_back(model.widths.Trend(rows.z[i], rows.estimates[i]));
      inference.Fire(rows.z[i]);
      for (size_t p = 0; p < planes_.size(); ++p) {
        for (int r = 0; r < empty.dimensions(); ++r) {
          planes_[p].lower(i, r) = inference.planes()[p].firing.lower(r);
          planes_[p].upper(i, r) = inference.planes()[p].firing.upper(r);
        }
      }
    }
  }

  int rows() const { return Count(trends_); }

  Panel For(std::vector<double> rule_widths) {
    ranked_.values = std::move(rule_widths);
    ranked_.Sort();
    Panel sums(rows(), 1);
    for (const Plane& plane : planes_) {
      AddGreatestMeans(plane.lower, plane.upper, ranked_.values, ranked_.falling, plane.weight,
                       sums);
    }
    for (int i = 0; i < rows(); ++i) sums(i) *= trends_[i];
    return sums;
  }

 private:
  struct Plane {
    double weight;
    Panel lower;
    Panel upper;
  };

  std::vector<Plane> planes_;
  std::vector<double> trends_;
  RankedValues ranked_;
};

// Searches near `typical` for each rule's widths below and above the estimate.
void TuneRules(const HeldOutErrors& rows, std::span<const double> sizes,
               std::vector<double> typical, Optimizer optimizer, double coverage, Random& random,
               WidthModel& model) {
  const int rules = Count(typical);
  HalfWidths half_widths(rows, model);
  Panel ratios = half_widths.For(typical);
  std::vector<double> errors;
  for (int i = 0; i < ratios.items(); ++i) {
    ratios(i) = sizes[i] / ratios(i);
    errors.push_back(std::copysign(sizes[i], rows.errors[i]));
  }
  const double enough = Quantile(Sorted(ratios.values()), coverage);
  for (double& size : typical) size *= enough;

  // A side has one variable for all rules and then one for each; the side below comes first.
  const auto side = [&](std::span<const double> x) {
    std::vector<double> widths = typical;
    for (int r = 0; r < rules; ++r) widths[r] *= std::exp(x[0] + x[1 + r]);
    return widths;
  };
  const auto variable = [&](int j) { return j % (rules + 1) == 0 ? kWholeSide : kOneRule; };
  const auto interval_score = [&](std::span<const double> x) {
    const Panel below = half_widths.For(side(x));
    const Panel above = half_widths.For(side(x.subspan(rules + 1)));
    double sum = 0;
    for (int i = 0; i < Count(errors); ++i) {
      sum += rows.weights[i] * IntervalScore({-below(i), above(i)}, errors[i], coverage);
    }
    return sum;
  };
  Matrix start(kMembers, 2 * (rules + 1));
  for (int i = 1; i < kMembers; ++i) {
    for (int j = 0; j < start.columns(); ++j)
      start[i][j] = variable(j).start_sigma * random.Normal();
  }
  const double untuned = interval_score(start[0]);
  const Cost cost = [&](std::span<const double> x) {
    double penalty = 0;
    for (int j = 0; j < Count(x); ++j) penalty += variable(j).penalty * Square(x[j]);
    return interval_score(x) / untuned + penalty / Count(errors);
  };
  const std::vector<Range> box(start.columns(), {-1, 1});
  const std::vector<double> best =
      optimizer == Optimizer::kSwarm
          ? ParticleSwarm(cost, start, box, kRounds, random)
          : CuckooSearch(cost, start, box, kRounds / 2, kCuckooStep, random);
  const std::vector<double> below = side(best);
  const std::vector<double> above = side(std::span(best).subspan(rules + 1));
  for (int r = 0; r < rules; ++r) model.base.rules[r].intercept = {-below[r], above[r]};
}

}  // namespace

HeldOutErrors HeldOutErrors::Subset(std::span<const int> chosen) const {
  HeldOutErrors subset{z.Rows(chosen), {}, {}, {}};
  for (const int row : chosen) {
    subset.estimates.push_back(estimates[row]);
    subset.errors.push_back(errors[row]);
    subset.weights.push_back(weights[row]);
  }
  ScaleToMeanOne(subset.weights);
  return subset;
}

WidthModel FitWidthModel(const HeldOutErrors& all, const Type2Recipe& recipe, double coverage,
                         Random& random) {
  // Far errors are capped, and hopeless ones left out. Calibration still counts them in full.
  const double far = FarError(all.errors);
  std::vector<int> kept = Indices(all.rows());
  std::erase_if(kept, [&](int i) { return ErrorSize(all.errors[i]) > kFarFactor * far; });
  const HeldOutErrors rows = all.Subset(kept);
  std::vector<double> sizes(rows.rows());
  for (int i = 0; i < rows.rows(); ++i) sizes[i] = std::min(ErrorSize(rows.errors[i]), far);

  const std::vector<int> features = FeaturesMostCorrelated(rows.z, sizes, kMostFeatures);
  WidthModel model;
  model.base.rules = FindPremises(rows.z, features, recipe.footprint, random);
  model.base.secondary = recipe.secondary;
  TuneRules(rows, sizes, FitTrend(rows, sizes, features, model), recipe.optimizer, coverage, random,
            model);
  return model;
}

}  // namespace granular
