#include "core/draw/variable.h"

#include <charconv>
#include <map>

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "core/base/spelling.h"
#include "core/draw/markup.h"

namespace granular::draw {
namespace {

// Only a model written by hand has names this long, and each element of an array repeats its name.
constexpr size_t kMostNameBytes = 1000;
constexpr double kSigmasDrawn = 3;
constexpr Range kNothing{kInfinity, -kInfinity};

// For each feature, the scaled values that its terms cover.
std::vector<Range> TermExtents(const Model& model) {
  std::vector<Range> extents(model.features.size(), kNothing);
  const auto cover = [&](int feature, Range center, double sigma) {
    extents[feature] = Hull(
        extents[feature], {center.low - kSigmasDrawn * sigma, center.high + kSigmasDrawn * sigma});
  };
  for (const Rule& rule : model.rules) {
    for (const Term& term : rule.terms) cover(term.feature, {term.center, term.center}, term.sigma);
  }
  for (int r = 0; r < model.type2_rules(); ++r) {
    for (const Type2Term& term : model.type2->base.rules[r].terms) {
      cover(term.feature, term.center, term.sigma.high);
    }
  }
  return extents;
}

Range RangeOf(const Model& model, const Feature& feature, Range terms) {
  // The published methods record no range, but scale the rows' extent to this one.
  const Range extent{model.type2 && model.task == Task::kRegressor ? 0.0 : -1.0, 1};
  const Range z = model.published && model.training ? extent
                  : terms == kNothing               ? Range{-1, 1}
                                                    : terms;
  const Range known = feature.range;
  return {known.low > -kLargest ? known.low : known.Clamp(feature.Decode(z.low)),
          known.high < kLargest ? known.high : known.Clamp(feature.Decode(z.high))};
}

void SetNumberScale(const Model& model, std::span<const Range> term_extents, Variable& variable) {
  Range range = kNothing;
  for (const int j : variable.features) {
    range = Hull(range, RangeOf(model, model.features[j], term_extents[j]));
  }
  const Feature& first = model.features[variable.features.front()];
  variable.scale = Scale(range, model.inputs[variable.input].unit, first.log_shift);
  const bool is_known = (model.training || first.fill != 0) && range.Contains(first.fill);
  variable.typical = is_known ? first.fill : range.Middle();
}

// Numbers by value, and then other names by their bytes.
std::pair<double, std::string_view> SortKey(std::string_view name) {
  double number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  const bool is_number = error == std::errc() && end == name.data() + name.size();
  return {is_number && !std::isnan(number) ? number : kInfinity, name};
}

void SetLevelScale(const Model& model, int most_levels, Variable& variable) {
  const std::vector<std::string>& levels = model.inputs[variable.input].levels;
  std::vector<std::string> names(levels.begin(),
                                 levels.begin() + std::min(Count(levels), most_levels));
  std::ranges::sort(names, {}, SortKey);
  std::map<std::string_view, int> places;
  for (int k = 0; k < Count(names); ++k) places[names[k]] = k;
  variable.level_features.assign(names.size(), -1);
  for (const int j : variable.features) {
    for (const std::string& level : model.features[j].levels) {
      if (places.contains(level)) variable.level_features[places[level]] = j;
    }
  }
  variable.typical = places[levels.front()];
  variable.levels_left_out = Count(levels) - Count(names);
  variable.scale = Scale(std::move(names));
}

Variable Named(const Model& model, int input, int element) {
  PollCancel();
  Input shortened;
  shortened.kind = model.inputs[input].kind;
  shortened.name = Abridged(model.inputs[input].name, kMostNameBytes);
  Variable variable;
  variable.name = shortened.NameOf(element);
  variable.input = input;
  variable.element = element;
  return variable;
}

std::vector<Variable> EvolvingVariables(const Model& model) {
  const std::vector<BoxRule> rules = model.evolver->Rules();
  std::vector<Variable> variables;
  for (int j = 0; j < Count(model.inputs); ++j) {
    Range range = rules.empty() ? Range{0, 1} : kNothing;
    for (const BoxRule& rule : rules) {
      const Box& box = rule.box;
      range = Hull(range, {ClampFinite(box.center[j] - box.outer[j]),
                           ClampFinite(box.center[j] + box.outer[j])});
    }
    variables.emplace_back(Named(model, j, 0)).scale =
        model.inputs[j].kind == ColumnKind::kCategory
            ? Scale(std::vector<std::string>{"false", "true"})
            : Scale(range.Widened(0.02), model.inputs[j].unit);
  }
  return variables;
}

// Empty if the model has never heard of the column.
std::string WhyUnused(const Model& model, std::string_view name) {
  if (model.training) {
    const auto reason = model.training->ignored.find(std::string(name));
    if (reason != model.training->ignored.end()) {
      return fmt::format("It was left out: {}.", Abridged(reason->second, kMostNameBytes));
    }
  }
  if (!name.empty() && name == model.target.name) return "It is the target.";
  const auto input = std::ranges::find(model.inputs, name, &Input::name);
  if (input == model.inputs.end()) return "";
  if (input->kind != ColumnKind::kArray) return "No rule depends on its value.";
  return fmt::format("Name one of its elements, such as {}.", Quoted(input->NameOf(1)));
}

}  // namespace

double Variable::Encode(const Model& model, int feature, double value) const {
  const Feature& read = model.features[feature];
  if (!scale.has_names()) return read.Encode(read.range.Clamp(value));
  return read.Encode(level_features.at(static_cast<size_t>(value)) == feature ? 1 : 0);
}

std::vector<Variable> VariablesOf(const Model& model, int most_levels) {
  if (model.evolver) return EvolvingVariables(model);
  std::map<std::pair<int, int>, std::vector<int>> readers;
  for (int j = 0; j < Count(model.features); ++j) {
    const Feature& feature = model.features[j];
    if (feature.kind != FeatureKind::kMissing)
      readers[{feature.input, feature.element}].push_back(j);
  }
  const std::vector<Range> term_extents = TermExtents(model);
  std::vector<Variable> variables;
  for (auto& [place, features] : readers) {
    Variable& variable = variables.emplace_back(Named(model, place.first, place.second));
    variable.features = std::move(features);
    if (model.inputs[variable.input].kind == ColumnKind::kCategory) {
      SetLevelScale(model, most_levels, variable);
    } else {
      SetNumberScale(model, term_extents, variable);
    }
  }
  return variables;
}

const Variable& FindVariable(const Model& model, std::span<const Variable> variables,
                             std::string_view name) {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  if (found != variables.end()) return *found;
  std::vector<std::string> names;
  for (const Variable& variable : variables) names.push_back(variable.name);
  const std::string reason = WhyUnused(model, name);
  throw Error(Fault::kUndefinedColumn,
              fmt::format("the model has no input {} to draw", Quoted(name)),
              reason.empty() ? SpellingHint(name, names) : reason);
}

}  // namespace granular::draw
