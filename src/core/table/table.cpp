#include "core/table/table.h"

#include <cmath>

#include "core/base/error.h"
#include "core/base/sort.h"
#include "core/table/row_order.h"
#include "core/table/sample.h"
#include "core/table/screen.h"

namespace granular {
namespace {

Series CategorySeries(const Sample& sample, std::span<const SampledRow> rows, int column) {
  std::unordered_map<uint64_t, double> codes;
  for (const SampledRow& row : rows) {
    PollCancel();
    codes.try_emplace(row.words[column], kNaN);
  }
  std::vector<std::pair<std::string_view, uint64_t>> levels;
  for (const auto& [word, code] : codes) {
    if (word != kMissingWord) levels.emplace_back(sample.Bytes(word), word);
  }
  SortCancellably(levels);
  Series series{column, 0, {}, {}};
  for (const auto& [text, word] : levels) {
    codes[word] = Count(series.levels);
    series.levels.emplace_back(text);
  }
  series.values.reserve(rows.size());
  for (const SampledRow& row : rows) {
    PollCancel();
    series.values.push_back(codes[row.words[column]]);
  }
  return series;
}

std::vector<Series> ReadColumn(const Plan& plan, const Sample& sample,
                               std::span<const SampledRow> rows, int column) {
  const ColumnKind kind = plan.columns[column].kind;
  if (kind == ColumnKind::kCategory) return {CategorySeries(sample, rows, column)};
  std::vector<Series> series;
  for (int element = kind == ColumnKind::kArray ? 1 : 0; element <= sample.ArrayLength(column);
       ++element) {
    PollCancel();
    series.push_back({column, element, std::vector<double>(rows.size(), kNaN), {}});
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const uint64_t word = rows[i].words[column];
    if (kind == ColumnKind::kNumber) {
      series[0].values[i] = std::bit_cast<double>(word);
    } else if (word != kMissingWord) {
      PollCancel();
      WireReader elements(sample.Bytes(word));
      for (Series& element : series) element.values[i] = std::bit_cast<double>(elements.GetWord());
    }
  }
  return series;
}

std::vector<double> LabelScales(const Sample& sample, std::span<const SampledRow> rows,
                                const Series& target) {
  std::vector<double> drawn(target.levels.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    drawn[static_cast<size_t>(target.values[i])] += rows[i].copies;
  }
  std::vector<double> scales;
  for (size_t label = 0; label < drawn.size(); ++label) {
    const auto seen = static_cast<double>(sample.RowsWithLabel(Hash(target.levels[label])));
    scales.push_back(seen / drawn[label]);
  }
  return scales;
}

std::vector<double> Pick(std::span<const double> values, std::span<const int> chosen) {
  PollCancel();
  std::vector<double> picked;
  if (values.empty()) return picked;
  picked.reserve(chosen.size());
  for (const int row : chosen) picked.push_back(values[row]);
  return picked;
}

}  // namespace

int Table::SeriesOf(const Feature& feature) const {
  const auto place = [](const Series& each) { return std::pair(each.input, each.element); };
  const auto found =
      std::ranges::lower_bound(series, std::pair(feature.input, feature.element), {}, place);
  return static_cast<int>(found - series.begin());
}

Table Table::Subset(std::span<const int> chosen) const {
  const auto pick = [&](const Series& from) {
    return Series{from.input, from.element, Pick(from.values, chosen), from.levels, from.plausible};
  };
  Table subset{inputs, ignored, {}, pick(target), Pick(weights, chosen), label_scales, rows_used};
  for (const Series& each : series) subset.series.push_back(pick(each));
  ScaleToMeanOne(subset.weights);
  return subset;
}

Table MakeTable(const Plan& plan, Sample& sample) {
  std::vector<SampledRow> rows = sample.Draw(plan);
  GRANULAR_CHECK(!rows.empty());
  Table table;
  table.ignored = plan.ignored;
  std::vector<int> columns;
  for (int column = 0; column < plan.inputs; ++column) {
    Input& input = table.inputs.emplace_back();
    static_cast<Column&>(input) = plan.columns[column];
    input.length = sample.ArrayLength(column);
    std::string reason = ScreenInput(plan, sample, rows, column);
    input.used = reason.empty();
    if (input.used) {
      columns.push_back(column);
    } else {
      table.ignored[input.name] = std::move(reason);
    }
  }
  if (plan.has_target()) columns.push_back(plan.target_column());
  rows = OrderRows(plan, rows, columns, sample.capacity());

  for (const int column : columns) {
    for (Series& series : ReadColumn(plan, sample, rows, column)) {
      (column < plan.inputs ? table.series.emplace_back() : table.target) = std::move(series);
    }
  }
  double copies = 0;
  for (const SampledRow& row : rows) {
    table.weights.push_back(row.weight);
    copies += row.copies;
  }
  ScaleToMeanOne(table.weights);
  table.rows_used = std::min<int64_t>(
      {std::llround(copies), sample.rows_usable(), static_cast<int64_t>(sample.capacity())});
  if (table.target.is_category()) table.label_scales = LabelScales(sample, rows, table.target);
  return table;
}

}  // namespace granular
