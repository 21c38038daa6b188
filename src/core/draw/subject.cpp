#include "core/draw/subject.h"

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/draw/ranking.h"

namespace granular::draw {
namespace {

int AffordableRows(const Model& model, std::span<const Family> families) {
  constexpr int64_t kSteps = 100'000'000;
  constexpr int kStepsOfAPlane = 4;
  int64_t steps = ParameterCount(Count(model.rules), Count(model.features), model.outputs());
  if (model.type2_rules() > 0) {
    steps += int64_t{kStepsOfAPlane} * Count(families.back().planes) * model.type2_rules() *
             (Count(model.features) + Count(model.target.labels));
  }
  return static_cast<int>(kSteps / std::max<int64_t>(steps * (model.has_clusters() ? 8 : 1), 1));
}

// Where type-2 rules give the answer, importance asks about many rows for each feature.
std::vector<InputShare> AffordableImportance(const Model& model, int affordable_rows) {
  constexpr int kRowsForAFeature = 8;
  const bool is_slow =
      model.rules.empty() && kRowsForAFeature * Count(model.features) > affordable_rows;
  return is_slow ? std::vector<InputShare>() : Importance(model);
}

}  // namespace

Subject::Subject(Predictor& predictor)
    : predictor_(predictor),
      families_(FamiliesOf(model())),
      affordable_rows_(AffordableRows(model(), families_)),
      importance_(AffordableImportance(model(), affordable_rows_)),
      variables_(Ranked(model(), family(), importance_, VariablesOf(model()))),
      row_(model().inputs.size()),
      arrays_(row_.size()) {
  if (model().evolver) return;
  // An input that is read only for whether it is missing is usually there.
  const double other = model().has_clusters() ? kNaN : 0;
  for (size_t i = 0; i < row_.size(); ++i) {
    const Input& input = model().inputs[i];
    arrays_[i].assign(input.length, other);
    row_[i].elements = arrays_[i];
    if (input.kind == ColumnKind::kNumber) row_[i].number = other;
    if (!input.levels.empty() && !model().has_clusters()) row_[i].text = input.levels.front();
  }
  if (model().has_clusters()) return;
  for (const Variable& variable : variables_) Set(variable, variable.typical);
}

void Subject::Set(const Variable& variable, double value) {
  Cell& cell = row_[variable.input];
  if (variable.scale.has_names()) {
    cell.text = std::isnan(value) ? std::string_view()
                                  : variable.scale.names().at(static_cast<size_t>(value));
  } else {
    (variable.element > 0 ? arrays_[variable.input][variable.element - 1] : cell.number) = value;
  }
}

std::vector<Subject::Answer> Subject::BoxAnswers(std::initializer_list<Setting> settings) const {
  std::vector<double> readings(model().inputs.size(), kNaN);
  for (const auto [variable, value] : settings) readings[variable->input] = value;
  std::vector<Answer> answers(family().groups.size(), {0, {0, 0}});
  for (const Premise& premise : family().premises) {
    if (premise.group < 0 || !premise.box) continue;
    const BoxGrades grades = premise.box->GradesOf(readings);
    Answer& best = answers.at(premise.group);
    best.value = best.band.high = std::max(best.value, grades.upper);
    best.band.low = std::max(best.band.low, grades.lower);
  }
  return answers;
}

std::vector<Subject::Answer> Subject::Ask(std::initializer_list<Setting> settings,
                                          bool with_bands) {
  PollCancel();
  if (model().evolver) return BoxAnswers(settings);
  for (const auto [variable, value] : settings) Set(*variable, value);
  predictor_.Load(row_);
  for (const auto [variable, value] : settings) {
    Set(*variable, model().has_clusters() ? kNaN : variable->typical);
  }

  std::vector<Answer> answers;
  const auto add = [&](double value) { answers.push_back({value, {value, value}}); };
  const bool has_bands = with_bands && model().type2;
  if (model().task == Task::kRegressor) {
    const auto [estimate, ends] = has_bands
                                      ? predictor_.EstimateInterval({})
                                      : Interval{predictor_.Estimate(), {-kInfinity, kInfinity}};
    add(estimate);
    if (std::isfinite(ends.low) && std::isfinite(ends.high)) answers[0].band = ends;
    return answers;
  }
  std::ranges::for_each(
      model().has_clusters() ? predictor_.ClusterMemberships() : predictor_.Probabilities(), add);
  // A calibrated classifier's grades only describe, and would be mistaken for its error.
  if (has_bands && !model().is_calibrated()) {
    for (size_t k = 0; const Range grade : predictor_.Grades()) answers[k++].band = grade;
  }
  return answers;
}

std::vector<Key> KeysOf(const Family& family, std::vector<int> groups) {
  groups = Distinct(std::move(groups));
  std::vector<Key> keys;
  keys.reserve(groups.size());
  for (const int group : groups) {
    keys.push_back({group < 0 ? "none yet" : family.groups.at(group), ColourOf(group)});
  }
  return keys;
}

}  // namespace granular::draw
