#include "core/learn/cross_validation.h"

#include <utility>

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/learn/rows_as_asked.h"
#include "core/model/predictor.h"

namespace granular {
namespace {

// Means by name, over rows that count by their weights.
using Tally = std::map<std::string_view, WeightedMean>;

std::vector<int> FoldOfEachRow(const Table& table, int folds) {
  const Series& target = table.target;
  const auto label = [&](int row) { return target.is_category() ? target.values[row] : 0; };
  std::vector<int> fold_of(table.rows());
  for (int place = 0; const int row : OrderBy(table.rows(), label)) fold_of[row] = place++ % folds;
  return fold_of;
}

// The learners expect each label to have a row.
Table WithoutAbsentLabels(Table table) {
  Series& target = table.target;
  if (!target.is_category()) return table;
  std::vector<int> places(target.levels.size(), -1);
  for (const double label : target.values) places[static_cast<int>(label)] = 0;
  std::vector<std::string> levels = std::exchange(target.levels, {});
  const std::vector<double> scales = std::exchange(table.label_scales, {});
  for (int label = 0; label < Count(places); ++label) {
    if (places[label] < 0) continue;
    places[label] = Count(target.levels);
    target.levels.push_back(std::move(levels[label]));
    table.label_scales.push_back(scales[label]);
  }
  for (double& label : target.values) label = places[static_cast<int>(label)];
  return table;
}

// Errors are in this unit, so that those near 1e300 can be squared.
void ScoreEstimate(Predictor& predictor, double truth, double unit, double weight, Tally& tally) {
  const double error = Scaling{truth, unit}.Apply(predictor.Estimate());
  tally["squared_error"].Add(Square(error), weight);
  tally["error"].Add(std::abs(error), weight);
  if (!predictor.model().type2) return;
  const Range ends = predictor.EstimateInterval(std::nullopt).ends;
  tally["coverage"].Add(ends.Contains(truth) ? 1 : 0, weight);
  tally["width"].Add(2 * (ends.HalfWidth() / unit), weight);
}

void ScoreLabel(Predictor& predictor, const std::string& truth, double weight, Tally& tally) {
  const std::vector<std::string>& labels = predictor.model().target.labels;
  const auto label = std::ranges::find(labels, truth) - labels.begin();
  const std::span<const double> probabilities = predictor.Probabilities();
  tally["accuracy"].Add(ArgMax(probabilities) == label ? 1 : 0, weight);
  tally["log_loss"].Add(LogLoss(label < Count(labels) ? probabilities[label] : 0), weight);
  if (!predictor.model().type2) return;
  const std::vector<int> plausible = predictor.PlausibleLabels(std::nullopt);
  tally["coverage"].Add(std::ranges::count(plausible, label) > 0 ? 1 : 0, weight);
}

double Variance(const Table& table, const Scaling& unit) {
  WeightedMean mean;
  WeightedMean square;
  const std::vector<double>& y = table.target.values;
  for (int i = 0; i < table.rows(); ++i) mean.Add(unit.Apply(y[i]), table.weights[i]);
  for (int i = 0; i < table.rows(); ++i) {
    square.Add(Square(unit.Apply(y[i]) - mean.value()), table.weights[i]);
  }
  return square.value();
}

Figures FiguresOf(const Tally& tally, double unit, double variance) {
  Figures figures;
  for (const auto& [name, mean] : tally) {
    if (name == "squared_error") {
      figures["rmse"] = unit * std::sqrt(mean.value());
      figures["r2"] = 1 - mean.value() / variance;
    } else if (name == "error" || name == "width") {
      figures[name == "error" ? "mae" : "mean_width"] = unit * mean.value();
    } else {
      figures[std::string(name)] = mean.value();
    }
  }
  return figures;
}

// With the standard deviation of the main figure among the folds.
Figures Score(const Table& table, std::span<const int> fold_of, int folds, const Learn& learn) {
  const bool has_labels = table.target.is_category();
  const std::string main_figure = has_labels ? "accuracy" : "rmse";
  const Scaling unit = UnitScaling(Extent(table.target.values));
  const double variance = Variance(table, unit);
  RowsAsAsked rows(table);
  Tally all;
  std::vector<double> by_fold;
  for (int fold = 0; fold < folds; ++fold) {
    const std::vector<int> others =
        IndicesWhere(table.rows(), [&](int i) { return fold_of[i] != fold; });
    Predictor predictor(learn(WithoutAbsentLabels(table.Subset(others))));
    Tally own;
    for (int i = 0; i < table.rows(); ++i) {
      PollCancel();
      if (fold_of[i] != fold) continue;
      predictor.Load(rows[i]);
      const double truth = table.target.values[i];
      if (has_labels) {
        ScoreLabel(predictor, table.target.levels[static_cast<int>(truth)], table.weights[i], own);
      } else {
        ScoreEstimate(predictor, truth, unit.scale, table.weights[i], own);
      }
    }
    for (const auto& [name, mean] : own) all[name].Add(mean.value(), mean.weight());
    by_fold.push_back(ClampFinite(FiguresOf(own, unit.scale, variance)[main_figure]));
  }
  Figures figures = FiguresOf(all, unit.scale, variance);
  const Range extent = Extent(by_fold);
  figures[main_figure + "_std"] = extent.low < extent.high ? StandardScaling(by_fold).scale : 0;
  return figures;
}

}  // namespace

Figures CrossValidate(const Table& table, int folds, const Learn& learn,
                      const Learn& learn_linear) {
  folds = std::min(folds, table.rows());
  if (folds < 2) return {};
  const std::vector<int> fold_of = FoldOfEachRow(table, folds);
  Figures figures = Score(table, fold_of, folds, learn);
  for (const auto& [name, value] : Score(table, fold_of, folds, learn_linear)) {
    if (!name.ends_with("_std")) figures["linear_" + name] = value;
  }
  figures["folds"] = folds;
  figures["rows"] = table.rows();
  // Such as r2 of a constant target: the model's format has no place for them.
  std::erase_if(figures, [](const auto& figure) { return !std::isfinite(figure.second); });
  return figures;
}

}  // namespace granular
