#include "core/learn/held_out.h"

#include "core/base/cancel.h"
#include "core/model/predictor.h"

namespace granular {
namespace {

constexpr int kFolds = 5;
constexpr int kEnoughRows = 4000;
constexpr int kMostRowsOfAFold = 8192;

// A table's rows in the form in which a model is asked about them.
class RowsAsAsked {
 public:
  explicit RowsAsAsked(const Table& table)
      : table_(table), cells_(table.inputs.size()), numbers_(table.series.size()) {}

  Row operator[](int row) {
    for (size_t s = 0; s < numbers_.size(); ++s) {
      const Series& series = table_.series[s];
      const double value = numbers_[s] = series.values[row];
      Cell& cell = cells_[series.input];
      if (series.is_category()) {
        cell.text = std::isnan(value) ? std::string_view() : series.levels[static_cast<int>(value)];
      } else if (series.element == 0) {
        cell.number = value;
      } else if (series.element == 1) {
        cell.elements = std::span(numbers_).subspan(s, table_.inputs[series.input].length);
      }
    }
    return cells_;
  }

 private:
  const Table& table_;
  std::vector<Cell> cells_;
  std::vector<double> numbers_;
};

Matrix NoAnswers(const Table& table, int rows) {
  return {rows, std::max(Count(table.target.levels), 1)};
}

}  // namespace

HeldOut HoldOut(const Table& table, const std::function<Model(Table)>& learn) {
  // The rows are in a random order, so each fold is a stretch of them.
  std::vector<int> ends = {0};
  while (ends.back() < std::min(table.rows(), kEnoughRows)) {
    ends.push_back(std::min(table.rows() * Count(ends) / kFolds, kMostRowsOfAFold));
  }
  HeldOut held{table.Subset(Indices(ends.back())), NoAnswers(table, ends.back())};
  RowsAsAsked rows(table);
  for (size_t fold = 1; fold < ends.size(); ++fold) {
    std::vector<int> others = Indices(table.rows());
    others.erase(others.begin() + ends[fold - 1], others.begin() + ends[fold]);
    Predictor predictor(learn(table.Subset(others)));
    for (int i = ends[fold - 1]; i < ends[fold]; ++i) {
      PollCancel();
      predictor.Load(rows[i]);
      if (table.target.is_category()) {
        std::ranges::copy(predictor.Probabilities(), held.answers[i].begin());
      } else {
        held.answers[i][0] = predictor.Estimate();
      }
    }
  }
  return held;
}

HeldOut ValidatedRows(const Table& table, const Target& target, const Matrix& outputs) {
  std::vector<int> last(outputs.rows());
  std::iota(last.begin(), last.end(), table.rows() - outputs.rows());
  HeldOut held{table.Subset(last), NoAnswers(table, outputs.rows())};
  for (int i = 0; i < outputs.rows(); ++i) {
    PollCancel();
    if (target.has_labels()) {
      target.Probabilities(outputs[i], held.answers[i]);
    } else {
      held.answers[i][0] = target.Decode(outputs[i][0]);
    }
  }
  return held;
}

}  // namespace granular
