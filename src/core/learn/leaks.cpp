#include "core/learn/leaks.h"

#include <fmt/core.h>

#include "core/base/cancel.h"
#include "core/base/hash.h"
#include "core/base/spelling.h"
#include "core/learn/problem.h"

namespace granular {
namespace {

// A copy is plain from few rows. What looks like one is then confirmed on more.
constexpr int kScreeningRows = 64;
constexpr int kConfirmingRows = 2048;
constexpr int kLeastRows = 20;
// The share of the target's variation that a copy may leave unexplained.
constexpr double kMostUnexplained = 0.02;
constexpr double kMostLabelChanges = 0.04;
constexpr double kScreeningSlack = 5;
constexpr int kMostNotes = 5;

// Shuffled, since the rows of a rare label would otherwise stand together among equal values.
std::vector<int> JudgedRows(const Table& table, int count) {
  const int labels = Count(table.target.levels);
  std::vector<int> rows = FirstRows(table, count, count / std::max(labels, 4));
  if (labels == 0) return rows;
  for (int i = Count(rows) - 1; i > 0; --i) std::swap(rows[i], rows[SplitMix(0, i) % (i + 1)]);
  return rows;
}

// Equal values share the mean of their ranks.
std::vector<double> Ranks(std::span<const double> values) {
  const std::vector<int> order = OrderBy(Count(values), [&](int i) { return values[i]; });
  std::vector<double> ranks(values.size());
  for (int first = 0, last = 0; first < Count(order); first = last) {
    while (last < Count(order) && values[order[last]] == values[order[first]]) ++last;
    for (int i = first; i < last; ++i) ranks[order[i]] = (first + last) / 2.0;
  }
  return ranks;
}

double UnexplainedByALine(std::span<const double> x, std::span<const double> y) {
  const Scaling x_scaling = StandardScaling(x);
  const Scaling y_scaling = StandardScaling(y);
  WeightedMean correlation;
  for (int i = 0; i < Count(x); ++i) {
    correlation.Add(x_scaling.Apply(x[i]) * y_scaling.Apply(y[i]), 1);
  }
  return 1 - Square(correlation.value());
}

// Whether x nearly always rises from one row to the next as y does, or falls. Only then can their
// ranks agree, so this saves sorting most inputs.
bool MoveTogether(std::span<const double> x, std::span<const double> y) {
  WeightedMean agreement;
  for (int i = 1; i < Count(x); ++i) {
    const bool is_tied = x[i] == x[i - 1] || y[i] == y[i - 1];
    agreement.Add((x[i] > x[i - 1]) == (y[i] > y[i - 1]) ? 1 : -1, is_tied ? 0 : 1);
  }
  return std::abs(agreement.value()) > 0.65;
}

// Either in proportion or in rank, which also finds the target's logarithm.
double UnexplainedByNumber(const Series& input, const Series& target, std::span<const int> rows) {
  std::vector<double> x;
  std::vector<double> y;
  for (const int row : rows) {
    if (std::isnan(input.values[row])) continue;
    x.push_back(input.values[row]);
    y.push_back(target.values[row]);
  }
  if (Count(x) < kLeastRows) return kInfinity;
  const double by_line = UnexplainedByALine(x, y);
  return MoveTogether(x, y) ? std::min(by_line, UnexplainedByALine(Ranks(x), Ranks(y))) : by_line;
}

// How much the targets of neighbours in the input's order differ, as a share of what chance gives.
// Being missing is a value like any other, and only equal levels are neighbours.
double DifferenceOfNeighbours(const Series& input, const Series& target,
                              std::span<const int> rows) {
  const auto value = [&](int i) {
    return std::isnan(input.values[rows[i]]) ? kInfinity : input.values[rows[i]];
  };
  std::vector<double> y;
  for (const int row : rows) y.push_back(target.values[row]);
  const Scaling scaling = StandardScaling(y);
  const auto difference = [&](int a, int b) {
    if (target.is_category()) return y[a] == y[b] ? 0.0 : 1.0;
    return Square(scaling.Apply(y[a]) - scaling.Apply(y[b]));
  };
  const std::vector<int> order = OrderBy(Count(rows), value);
  double found = 0;
  double by_chance = 0;
  int pairs = 0;
  for (int i = 1; i < Count(order); ++i) {
    if (input.is_category() && value(order[i - 1]) != value(order[i])) continue;
    found += difference(order[i - 1], order[i]);
    by_chance += difference(i - 1, i);
    ++pairs;
  }
  if (2 * pairs < Count(rows) || by_chance < kLeastRows / 2.0) return kInfinity;
  // Even a copy changes label where one label's numbers end and the next one's begin.
  if (!input.is_category()) {
    std::ranges::sort(y);
    found -= static_cast<double>(std::unique(y.begin(), y.end()) - y.begin() - 1);
  }
  return found / by_chance;
}

// At most 1 for a copy.
double Distance(const Series& input, const Series& target, std::span<const int> rows) {
  if (target.is_category()) return DifferenceOfNeighbours(input, target, rows) / kMostLabelChanges;
  const auto measure = input.is_category() ? DifferenceOfNeighbours : UnexplainedByNumber;
  return measure(input, target, rows) / kMostUnexplained;
}

}  // namespace

std::vector<std::string> LeakNotes(const Table& table, const std::string& target_name) {
  std::vector<std::string> notes;
  // Whoever gives a single input means it to tell the target.
  if (table.series.size() < 2 || table.rows() < kLeastRows) return notes;
  const std::vector<int> few = JudgedRows(table, kScreeningRows);
  std::vector<int> many;
  for (const Series& series : table.series) {
    PollCancel();
    // Infinite where the few rows cannot tell, as when the input is mostly missing.
    const double distance = Distance(series, table.target, few);
    if (std::isfinite(distance) && distance > kScreeningSlack) continue;
    if (many.empty()) many = JudgedRows(table, kConfirmingRows);
    if (!(Distance(series, table.target, many) <= 1)) continue;
    notes.push_back(fmt::format(
        "input {} all but copies the target {}; if it is not known when you predict, name it in "
        "the option \"ignore\"",
        Quoted(table.inputs[series.input].NameOf(series.element)), Quoted(target_name)));
    if (Count(notes) == kMostNotes) break;
  }
  return notes;
}

}  // namespace granular
