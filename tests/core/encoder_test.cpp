#include <gtest/gtest.h>

#include "core/table/table.h"
#include "support.h"

namespace granular::test {
namespace {

// The values of one row of a table, as a user would pass them.
Record RecordAt(const Table& table, int row) {
  Record record(table.inputs.size());
  for (const Series& series : table.series) {
    const double value = series.values[row];
    Value& cell = record[series.input];
    if (series.element > 0) {
      cell.elements.push_back(value);
    } else if (!series.is_category()) {
      cell.number = value;
    } else if (!std::isnan(value)) {
      cell.text = series.levels[static_cast<size_t>(value)];
    }
  }
  return record;
}

TEST(Encoder, AskingEncodesARowExactlyAsTrainingDidOnEverySimdTarget) {
  const auto draw = [](Random& random) -> Record {
    const auto gappy = [&](double value) { return random.Index(5) == 0 ? kNaN : value; };
    const double x = gappy(random.Normal());
    const double skewed = gappy(std::exp(3 * random.Normal()));
    const int level = random.Index(12);
    return {x, skewed, level == 0 ? Value() : Value(std::string(level - 1, 'k')),
            std::vector{gappy(random.Normal()), gappy(1e300 * random.Normal())},
            level + (std::isnan(x) ? 9 : x) + (std::isnan(skewed) ? 0 : std::log(skewed))};
  };
  const Dataset data = Generate({"x", "skewed", "kind:text", "pair:array", "y"}, 300, draw);
  const SharedPlan plan = PlanFor(data);
  Sketch sketch(std::pmr::new_delete_resource());
  for (const Record& record : data.records) AddRecord(sketch, plan, data, record);
  const Table table = MakeTable(plan.plan, *sketch.sample());
  Model model = FitModel(data, R"({"rules": 1})");
  const auto skewed = std::ranges::find_if(model.features, [](const Feature& feature) {
    return feature.input == 1 && feature.kind == FeatureKind::kNumber;
  });
  ASSERT_NE(skewed, model.features.end());
  skewed->log_shift = 0.5;

  Encoder encoder(model.inputs, model.features);
  const Matrix z = encoder.EncodeTable(table);
  const Matrix with_gaps = encoder.EncodeTableWithGaps(table);
  ForEachSimdTarget([&] {
    for (int row = 0; row < table.rows(); ++row) {
      const Record record = RecordAt(table, row);
      std::vector<Cell> cells;
      for (const Value& value : record) cells.push_back(value.cell());
      encoder.Encode(cells);
      for (int j = 0; j < z.columns(); ++j) {
        ASSERT_EQ(encoder.for_conditions()[j], z[row][j]) << "feature " << j;
        ASSERT_EQ(std::isnan(encoder.with_gaps()[j]), std::isnan(with_gaps[row][j]));
      }
    }
  });
}

}  // namespace
}  // namespace granular::test
