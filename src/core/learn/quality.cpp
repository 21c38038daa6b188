#include "core/learn/quality.h"

#include "core/base/cancel.h"

namespace granular {
namespace {

Figures Measure(const Target& target, const Table& table, int first, const Matrix& outputs) {
  const std::span<const double> y = std::span(table.target.values).subspan(first);
  const std::span<const double> weights = std::span(table.weights).subspan(first);
  WeightedMean loss;
  if (!target.has_labels()) {
    // Scaled, so that errors near 1e300 can be squared.
    const double unit = UnitScaling(Extent(table.target.values)).scale;
    for (int i = 0; i < outputs.rows(); ++i) {
      loss.Add(Square(Scaling{y[i], unit}.Apply(target.Decode(outputs[i][0]))), weights[i]);
    }
    return {{"rmse", ClampFinite(unit * std::sqrt(loss.value()))}};
  }
  WeightedMean accuracy;
  std::vector<double> probabilities(target.labels.size());
  for (int i = 0; i < outputs.rows(); ++i) {
    PollCancel();
    target.Probabilities(outputs[i], probabilities);
    const auto label = static_cast<int>(y[i]);
    accuracy.Add(ArgMax(probabilities) == label ? 1 : 0, weights[i]);
    loss.Add(LogLoss(probabilities[label]), weights[i]);
  }
  return {{"accuracy", accuracy.value()}, {"log_loss", loss.value()}};
}

}  // namespace

Figures CompareWithLinear(const Target& target, const Table& table, int first,
                          const Matrix& outputs, const Matrix& linear_outputs) {
  Figures figures = Measure(target, table, first, outputs);
  for (const auto& [name, value] : Measure(target, table, first, linear_outputs)) {
    figures["linear_" + name] = value;
  }
  figures["rows"] = outputs.rows();
  return figures;
}

}  // namespace granular
