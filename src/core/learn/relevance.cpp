#include "core/learn/relevance.h"

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/base/statistics.h"

namespace granular {
namespace {

std::vector<double> Standardized(std::vector<double> values) {
  const Scaling scaling = StandardScaling(values);
  for (double& value : values) value = scaling.Apply(value);
  return values;
}

// `merit` is given a standardised column.
template <class Merit>
std::vector<int> BestColumns(const Matrix& z, int most, Merit merit) {
  std::vector<double> merits(z.columns());
  for (int j = 0; j < z.columns() && z.columns() > most; ++j) {
    PollCancel();
    merits[j] = merit(Standardized(ColumnOf(z, j)));
  }
  std::vector<int> best = OrderBy(z.columns(), [&](int j) { return -merits[j]; });
  best.resize(std::min(z.columns(), most));
  std::ranges::sort(best);
  return best;
}

}  // namespace

std::vector<int> FeaturesMostCorrelated(const Matrix& z, std::span<const double> values, int most) {
  const auto covariation = [&](const std::vector<double>& column) {
    return std::abs(std::inner_product(column.begin(), column.end(), values.begin(), 0.0));
  };
  return BestColumns(z, most, [&](std::vector<double> column) {
    const double by_value = covariation(column);
    for (double& value : column) value = std::abs(value);
    return std::max(by_value, covariation(Standardized(std::move(column))));
  });
}

std::vector<int> FeaturesMostSeparating(const Matrix& z, std::span<const double> labels, int most) {
  const auto count = static_cast<size_t>(Extent(labels).high) + 1;
  return BestColumns(z, most, [&](const std::vector<double>& column) {
    std::vector<WeightedMean> means(count);
    for (size_t i = 0; i < column.size(); ++i)
      means[static_cast<size_t>(labels[i])].Add(column[i], 1);
    double between = 0;
    for (const WeightedMean& mean : means) between += mean.weight() * Square(mean.value());
    return between;
  });
}

}  // namespace granular
