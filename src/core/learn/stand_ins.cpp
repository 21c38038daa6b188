#include "core/learn/stand_ins.h"

#include "core/base/cancel.h"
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

// Rows from the whole range of the target.
std::vector<int> PatternRows(const Table& table, std::span<const int> rows, int count) {
  const std::vector<int> order = table.target.values.empty()
                                     ? std::vector(rows.begin(), rows.end())
                                     : RisingOrder(table.target.values, rows);
  std::vector<double> weights;
  weights.reserve(order.size());
  for (const int row : order) weights.push_back(table.weights[row]);
  std::vector<int> patterns = DrawByWeight(weights, count);
  for (int& pattern : patterns) pattern = order[pattern];
  return patterns;
}

}  // namespace

std::vector<std::vector<double>> StandInRows(const Model& model, const Table& table,
                                             const Matrix& z) {
  const std::vector<int> rows = Indices(std::min(z.rows(), kRows));
  const double total = std::reduce(table.weights.begin(), table.weights.begin() + Count(rows));
  if (z.columns() == 0 || !(total > 0)) return {};
  const int most = kMostBackgroundRows / (z.columns() > kManyFeatures ? 2 : 1);
  const int count = std::clamp(Count(rows) / kLeastRowsOfASlice, 2, most);
  const std::vector<int> patterns = PatternRows(table, rows, count);
  std::vector<std::vector<double>> stand_ins(count, std::vector<double>(z.columns()));
  for (const Player& player : PlayersOf(model)) {
    PollCancel();
    if (player.features.empty()) continue;
    const Series& series = table.series[table.SeriesOf(model.features[player.features.front()])];
    const std::vector<int> takers = RisingOrder(series.values, patterns);
    int slice = 0;
    double room = 1;
    for (const int row : RisingOrder(series.values, rows)) {
      for (double left = table.weights[row] / total * count; left > 0;) {
        const bool overflows = left > room && slice + 1 < count;
        const double part = overflows ? room : left;
        for (const int j : player.features) stand_ins[takers[slice]][j] += part * z[row][j];
        left -= part;
        room = overflows ? 1 : room - part;
        slice += overflows ? 1 : 0;
      }
    }
  }
  return stand_ins;
}

std::vector<std::vector<double>> StandInRows(const Model& model, const Table& table) {
  const Table first = table.Subset(Indices(std::min(table.rows(), kRows)));
  return StandInRows(model, first, Encoder(model.inputs, model.features).EncodeTable(first));
}

}  // namespace granular
