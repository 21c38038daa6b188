#include "core/draw/phrases.h"

#include <fmt/core.h>

#include "core/draw/markup.h"

namespace granular::draw {

std::string InSentence(std::string_view name) { return Fitted(name, 28); }

Axis AxisOf(const Variable& variable) {
  const int shown = Count(variable.scale.names());
  return {variable.levels_left_out == 0 ? variable.name
                                        : fmt::format("{} (top {} of {})", variable.name, shown,
                                                      Grouped(shown + variable.levels_left_out)),
          variable.scale};
}

std::string AnswerName(const Subject& subject) {
  const Model& model = subject.model();
  const std::string target = InSentence(model.target.name);
  if (model.task == Task::kRegressor) return "Estimated " + target;
  if (IsYesOrNo(model)) {
    return fmt::format("Chance that {} is {}", target, InSentence(subject.family().groups[1]));
  }
  if (model.task == Task::kClassifier) return "Chance of each " + target;
  const bool by_label = model.evolver && !model.evolver->labels().empty();
  return "Membership of each " + (by_label ? target : "cluster");
}

std::string RuleName(const Family& family, const Premise& premise) {
  std::string name = fmt::format("rule {}", premise.id);
  if (premise.group < 0 || family.groups[premise.group] == name) return name;
  return fmt::format("{}: {}", name, InSentence(family.groups[premise.group]));
}

std::string NotDrawn(int count, std::string_view noun) {
  if (count <= 0) return "";
  return fmt::format(" {} {} not drawn.", Counted(count, noun), count == 1 ? "is" : "are");
}

std::string OtherInputs(const Subject& subject, std::initializer_list<const Variable*> varied) {
  constexpr int kMostListed = 6;
  constexpr size_t kEnoughBytes = 140;
  const int others = Count(subject.variables()) - Count(varied);
  if (Count(subject.variables()) <= std::max(Count(varied), 1)) return "";
  const Model& model = subject.model();
  if (model.evolver || model.has_clusters()) return " The other inputs are taken as unknown.";
  std::string values;
  int listed = 0;
  for (const Variable& variable : subject.variables()) {
    if (listed == kMostListed || values.size() > kEnoughBytes ||
        std::ranges::count(varied, &variable) > 0)
      continue;
    values += fmt::format("{}{} = {}", listed++ > 0 ? ", " : "", InSentence(variable.name),
                          InSentence(variable.scale.TextOf(variable.typical)));
  }
  return fmt::format(" The other inputs are held at typical values: {}{}.", values,
                     others > listed ? fmt::format(" and {} more", others - listed) : "");
}

}  // namespace granular::draw
