#include "core/learn/stand_ins.h"

#include "core/base/cancel.h"
#include "core/learn/problem.h"
#include "core/model/background.h"
#include "core/table/encoder.h"

// Each input's values are sorted and cut into slices of equal weight, one for each stand-in, which
// gets the slice's mean. So every input has its true mean and spread, as no small sample would, and
// the model holds nobody's row. The slices are dealt out by the ranks of some real rows, which
// keeps the inputs correlated as they were.
namespace granular {
namespace {

constexpr int kRows = 1024;
constexpr int kLeastRowsOfASlice = 4;
constexpr int kManyFeatures = 512;
constexpr double kMostVarianceRatio = 2;

// Missing values come last.
std::vector<int> RisingOrder(std::span<const double> values, std::span<const int> rows) {
  std::vector<std::pair<double, int>> sorted;
  sorted.reserve(rows.size());
  for (const int row : rows) {
    sorted.emplace_back(std::isnan(values[row]) ? kInfinity : values[row], Count(sorted));
  }
  std::ranges::sort(sorted);
  std::vector<int> order;
  order.reserve(rows.size());
  for (const auto& [value, place] : sorted) order.push_back(place);
  return order;
}

// The same for all of a player's first rows, except among values that are next to equal. It counts
// them into bins, as a sort would take a twentieth of a small fit's time.
std::vector<int> RoughOrder(const Model& model, const Player& player, const Series& series,
                            const Matrix& z, int rows) {
  constexpr int kBins = 256;
  std::vector<double> values(series.values.begin(), series.values.begin() + rows);
  if (const int j = player.features.front(); model.features[j].kind == FeatureKind::kNumber) {
    // Its feature is fenced, so that one wild value does not crowd the others into one bin.
    for (int i = 0; i < rows; ++i) values[i] = std::isnan(values[i]) ? kNaN : z[i][j];
  }
  const Scaling unit = UnitScaling(Extent(values));
  std::vector<int> bins(rows);
  std::array<int, kBins + 3> starts{};
  for (int i = 0; i < rows; ++i) {
    const double place = Range{0, 1}.Clamp((unit.Apply(values[i]) + 1) / 2);
    bins[i] = std::isnan(place) ? kBins + 1 : static_cast<int>(place * kBins);
    ++starts[bins[i] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> order(rows);
  for (int i = 0; i < rows; ++i) order[starts[bins[i]]++] = i;
  return order;
}

// Rows at even steps of this order.
std::vector<int> PatternRows(const Table& table, std::span<const int> order, int count) {
  std::vector<double> weights;
  weights.reserve(order.size());
  for (const int row : order) weights.push_back(table.weights[row]);
  std::vector<int> patterns = DrawByWeight(weights, count);
  for (int& pattern : patterns) pattern = order[pattern];
  return patterns;
}

// Cuts the rows, in this order, into a slice for each taker, which gets its means of the features.
void DealSlices(const Table& table, const Matrix& z, std::span<const int> order,
                std::span<const int> features, std::span<const int> takers, Matrix& stand_ins) {
  PollCancel();
  const double per_weight =
      Count(takers) / std::reduce(table.weights.begin(), table.weights.begin() + Count(order));
  int slice = 0;
  double room = 1;
  for (const int row : order) {
    for (double left = table.weights[row] * per_weight; left > 0;) {
      const bool overflows = left > room && slice + 1 < Count(takers);
      const double part = overflows ? room : left;
      for (const int j : features) stand_ins[takers[slice]][j] += part * z[row][j];
      left -= part;
      room = overflows ? 1 : room - part;
      slice += overflows ? 1 : 0;
    }
  }
}

double VarianceOfOutputs(const Model& model, const Matrix& z) {
  const Matrix outputs = Outputs(model.rules, z, 0, z.rows());
  double sum = 0;
  for (int k = 0; k < outputs.columns(); ++k) {
    WeightedMean mean;
    for (int i = 0; i < z.rows(); ++i) mean.Add(outputs[i][k], 1);
    for (int i = 0; i < z.rows(); ++i) sum += Square(outputs[i][k] - mean.value());
  }
  return sum / z.rows();
}

// A model can rest on tiny differences between inputs, as in a spectrum, which dealing upsets.
bool AreAnsweredWildly(const Model& model, const Matrix& stand_ins, const Matrix& patterns) {
  return !model.rules.empty() && !model.has_clusters() &&
         VarianceOfOutputs(model, stand_ins) >
             kMostVarianceRatio * VarianceOfOutputs(model, patterns);
}

}  // namespace

std::vector<std::vector<double>> StandInRows(const Model& model, const Table& table,
                                             const Matrix& z) {
  const std::vector<int> rows = Indices(std::min(z.rows(), kRows));
  const auto has_weight = [&](int row) { return table.weights[row] > 1 / kMaxMagnitude; };
  if (z.columns() == 0 || std::ranges::none_of(rows, has_weight)) return {};
  const int most = kMostBackgroundRows / (z.columns() > kManyFeatures ? 2 : 1);
  const int count = std::clamp(Count(rows) / kLeastRowsOfASlice, 2, most);
  const std::vector<int> by_target =
      table.target.values.empty() ? rows : RisingOrder(table.target.values, rows);
  const std::vector<int> patterns = PatternRows(table, by_target, count);
  Matrix stand_ins(count, z.columns());
  for (const Player& player : PlayersOf(model)) {
    if (player.features.empty()) continue;
    const Series& series = table.series[table.SeriesOf(model.features[player.features.front()])];
    DealSlices(table, z, RoughOrder(model, player, series, z, Count(rows)), player.features,
               RisingOrder(series.values, patterns), stand_ins);
  }
  if (AreAnsweredWildly(model, stand_ins, z.Rows(patterns))) {
    // Means of whole rows spread less, but keep every linear relation between the inputs.
    stand_ins = {count, z.columns()};
    DealSlices(table, z, by_target, Indices(z.columns()), Indices(count), stand_ins);
  }
  std::vector<std::vector<double>> lists;
  lists.reserve(count);
  for (int i = 0; i < count; ++i) lists.emplace_back(stand_ins[i].begin(), stand_ins[i].end());
  return lists;
}

std::vector<std::vector<double>> StandInRows(const Model& model, const Table& table) {
  const Table first = table.Subset(Indices(std::min(table.rows(), kRows)));
  return StandInRows(model, first, Encoder(model.inputs, model.features).EncodeTable(first));
}

}  // namespace granular
