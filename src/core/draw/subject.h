#pragma once

#include <span>
#include <vector>

#include "core/draw/picture.h"
#include "core/draw/sets.h"
#include "core/model/importance.h"
#include "core/model/predictor.h"

namespace granular::draw {

// A model made ready to be drawn. The predictor must outlive it.
class Subject {
 public:
  explicit Subject(Predictor& predictor);

  const Model& model() const { return predictor_.model(); }
  // None if it would take seconds to find.
  std::span<const InputShare> importance() const { return importance_; }
  // The most telling first.
  std::span<const Variable> variables() const { return variables_; }
  std::span<const Family> families() const { return families_; }
  // The one that gives the model's answers.
  const Family& family() const { return families_.front(); }

  struct Setting {
    const Variable* variable;
    double value;
  };

  // The answer for a row with these values. In a regressor or a classifier its other inputs are
  // typical, and among clusters they are unknown. There is one for the estimate, or for each group.
  struct Answer {
    double value;
    Range band;  // only the value if the model gives no bounded interval
  };
  std::vector<Answer> Ask(std::initializer_list<Setting> settings, bool with_bands);

  // How many rows can be asked about in roughly a tenth of a second.
  int affordable_rows() const { return affordable_rows_; }

 private:
  void Set(const Variable& variable, double value);
  std::vector<Answer> BoxAnswers(std::initializer_list<Setting> settings) const;

  Predictor& predictor_;
  std::vector<Family> families_;
  int affordable_rows_ = 0;
  std::vector<InputShare> importance_;
  std::vector<Variable> variables_;
  std::vector<Cell> row_;
  std::vector<std::vector<double>> arrays_;
};

// With two labels, the chance of the second says it all.
inline bool IsYesOrNo(const Model& model) { return Count(model.target.labels) == 2; }

// The legend's entries for these groups, in their order.
std::vector<Key> KeysOf(const Family& family, std::vector<int> groups);

}  // namespace granular::draw
