#include "core/learn/intervals.h"

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/fuzzy/inference.h"
#include "core/learn/conformal.h"
#include "core/learn/width_model.h"
#include "core/model/type2_predictor.h"

namespace granular {
namespace {

constexpr int kFolds = 5;
constexpr int kComparedRows = 1000;
constexpr double kRowsToTrustALean = 100;

// Rows that each input's doubt is measured on; fewer if that would take over kDoubtSteps.
constexpr Range kDoubtRows{10, 256};
constexpr double kDoubtSteps = 1e8;

HeldOutErrors ErrorsOf(const Model& model, const Encoder& encoder, const HeldOut& held) {
  HeldOutErrors rows{encoder.EncodeTable(held.rows), {}, {}, held.rows.weights};
  for (int i = 0; i < rows.rows(); ++i) {
    rows.estimates.push_back(ScaledValue(model.target, held.answers[i][0]));
    rows.errors.push_back(ScaledValue(model.target, held.rows.target.values[i]) -
                          rows.estimates[i]);
  }
  return rows;
}

// The mean logarithm of each side's width over the first rows. On few rows, how a model leans is
// mostly a memory of their errors, so there the two sides are drawn together.
Range LogWidths(const WidthModel& model, const HeldOutErrors& rows) {
  Type2Inference inference(model.base);
  WeightedMean below;
  WeightedMean above;
  for (int i = 0; i < std::min(rows.rows(), kComparedRows); ++i) {
    PollCancel();
    const Range offsets = model.widths.Offsets(inference, rows.z[i], rows.estimates[i], 0);
    below.Add(std::log(-offsets.low), rows.weights[i]);
    above.Add(std::log(offsets.high), rows.weights[i]);
  }
  const double middle = std::midpoint(below.value(), above.value());
  const double trust = rows.rows() / (rows.rows() + kRowsToTrustALean);
  return {std::lerp(middle, below.value(), trust), std::lerp(middle, above.value(), trust)};
}

// Each row is scored by widths that were fitted without it: its own would flatter it. Those widths
// are brought to the scale of the final ones, which may by chance be wider or narrower.
std::vector<double> CrossFittedScores(const HeldOutErrors& rows, const WidthModel& final_model,
                                      const Type2Recipe& recipe, double coverage, Random& random) {
  const Range wanted = LogWidths(final_model, rows);
  std::vector<double> scores(rows.rows());
  for (int fold = 0; fold < kFolds; ++fold) {
    const std::vector<int> others =
        IndicesWhere(rows.rows(), [&](int i) { return i % kFolds != fold; });
    const WidthModel model = FitWidthModel(rows.Subset(others), recipe, coverage, random);
    const Range found = LogWidths(model, rows);
    Type2Inference inference(model.base);
    for (int i = fold; i < rows.rows(); i += kFolds) {
      PollCancel();
      const Range offsets = model.widths.Offsets(inference, rows.z[i], rows.estimates[i], 0);
      const auto side = rows.errors[i] < 0 ? &Range::low : &Range::high;
      const double width = std::abs(offsets.*side) * std::exp(wanted.*side - found.*side);
      scores[i] = ErrorSize(rows.errors[i]) / width;
    }
  }
  return scores;
}

// How far the estimate moves, at this coverage, when the features first .. last - 1 are guessed.
double DoubtOf(const Model& model, Inference& inference, const Matrix& z, int rows, int first,
               int last, double coverage) {
  std::vector<double> moves;
  for (int i = 0; i < rows; ++i) {
    PollCancel();
    std::vector<double> guessed(z[i].begin(), z[i].end());
    const double informed = inference.Infer(guessed)[0];
    for (int j = first; j < last; ++j) guessed[j] = model.features[j].Encode(kNaN);
    moves.push_back(std::abs(inference.Infer(guessed)[0] - informed));
  }
  return std::min(Quantile(Sorted(moves), coverage), kMaxMagnitude);
}

// The doubt about an input stands at its first feature.
std::vector<double> Doubts(const Model& model, const Matrix& z, double coverage) {
  const int count = z.columns();
  const double steps_a_row = Square(count + 1) * RoundUp(Count(model.rules), kLaneStep);
  const int rows =
      std::min(z.rows(), static_cast<int>(kDoubtRows.Clamp(kDoubtSteps / steps_a_row)));
  Inference inference(model.rules, count);
  std::vector<double> doubts(count);
  for (int first = 0, last = 0; first < count; first = last) {
    const Feature& feature = model.features[first];
    const auto is_alike = [&](const Feature& other) {
      return other.input == feature.input && other.element == feature.element &&
             other.kind == feature.kind;
    };
    while (last < count && is_alike(model.features[last])) ++last;
    // Where training met levels that it did not keep, their errors are among the held-out ones.
    if (feature.kind == FeatureKind::kMissing || model.inputs[feature.input].more_levels) continue;
    doubts[first] = DoubtOf(model, inference, z, rows, first, last, coverage);
  }
  return doubts;
}

}  // namespace

Type2 LearnIntervals(const Model& model, const Table& table, const Matrix& z, const HeldOut& held,
                     const Type2Recipe& recipe, double coverage, Random& random) {
  const Encoder encoder(model.inputs, model.features);
  const HeldOutErrors rows = ErrorsOf(model, encoder, held);
  WidthModel fitted = FitWidthModel(rows, recipe, coverage, random);
  Type2 type2;
  type2.calibration = Conformalize(CrossFittedScores(rows, fitted, recipe, coverage, random),
                                   rows.weights, coverage);
  type2.base = std::move(fitted.base);
  type2.widths = std::move(fitted.widths);
  for (int j = 0; j < z.columns(); ++j) {
    type2.widths.seen.push_back(Extent(encoder.EncodeUnclamped(j, table)));
  }
  type2.widths.doubts = Doubts(model, z, coverage);
  return type2;
}

}  // namespace granular
