#include "core/learn/held_out.h"

#include "core/base/cancel.h"
#include "core/learn/rows_as_asked.h"
#include "core/model/predictor.h"

namespace granular {
namespace {

constexpr int kFolds = 5;
constexpr int kEnoughRows = 4000;
constexpr int kMostRowsOfAFold = 8192;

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
