#include "core/export/sugeno.h"

#include "core/base/json_value.h"
#include "core/base/spelling.h"
#include "core/fuzzy/memberships.h"

namespace granular {
namespace {

std::string_view UnitNote(Unit unit) {
  if (IsMoment(unit)) return " in seconds since 1970-01-01 00:00 UTC";
  if (unit == Unit::kTime) return " in seconds since midnight";
  return unit == Unit::kInterval ? " in seconds" : "";
}

// The value of a feature before it is scaled.
double BeforeScaling(const Feature& feature, double value) {
  return feature.log_shift && std::abs(value) < kLargest ? ShiftedLog(value, *feature.log_shift)
                                                         : value;
}

SugenoVariable InputOf(const Model& model, const Feature& feature, Identifiers& identifiers) {
  const std::string name = model.NameOf(feature);
  const std::string column = CommentText(name);
  std::string missing = "missing";
  const Range plausible = feature.plausible;
  if (plausible.low > -kLargest) missing += fmt::format(" or below {}", plausible.low);
  if (plausible.high < kLargest) missing += fmt::format(" or above {}", plausible.high);
  if (feature.kind == FeatureKind::kMissing) {
    return {identifiers.Claim(name + " is missing"),
            fmt::format("1 if {} is {}, else 0", column, missing),
            {0, 1},
            {0, 1}};
  }
  const auto otherwise = [&](std::string_view when) {
    return model.has_clusters() ? "" : fmt::format("; {} if it is {}", feature.fill, when);
  };
  if (feature.kind == FeatureKind::kLevels) {
    Strings levels;
    for (const std::string& level : feature.levels) levels.push_back(CommentText(level));
    const Range range = Extent(std::array{0.0, 1.0, feature.fill});
    return {identifiers.Claim(fmt::format("{} is {}{}", name, feature.levels[0],
                                          levels.size() > 1 ? " etc" : "")),
            fmt::format("1 if {} is {}, else 0{}", column, Joined(levels, " or "),
                        otherwise("missing or new")),
            range, range};
  }
  std::string meaning = column + std::string(UnitNote(model.inputs[feature.input].unit));
  if (feature.log_shift) {
    meaning = fmt::format("ln({} + {}), and below 0 its tangent", meaning, *feature.log_shift);
  }
  const auto unscaled = [&](Range range) {
    return Range{BeforeScaling(feature, range.low), BeforeScaling(feature, range.high)};
  };
  return {identifiers.Claim(feature.log_shift ? "log " + name : name), meaning + otherwise(missing),
          unscaled(feature.range), unscaled(feature.reach)};
}

std::vector<SugenoVariable> OutputsOf(const Model& model, Identifiers& identifiers) {
  std::vector<SugenoVariable> outputs;
  const auto add = [&](const std::string& name, std::string meaning, Range range) {
    outputs.push_back({identifiers.Claim(name), std::move(meaning), range, range});
  };
  const Target& target = model.target;
  const std::string column = CommentText(target.name);
  if (model.has_clusters()) {
    for (const int64_t id : ClusterIds(model.rules)) {
      add(fmt::format("cluster {}", id), fmt::format("the membership in cluster {}", id), {0, 1});
    }
  } else if (target.log_shift) {
    add("log " + target.name, fmt::format("ln({} + {})", column, *target.log_shift), {});
  } else if (!target.has_labels()) {
    add(target.name, column + std::string(UnitNote(target.unit)), target.range);
  } else if (target.outputs() < Count(target.labels)) {
    add("log odds of " + target.labels[1],
        fmt::format("the log-odds that {} is {}, and not {}", column, CommentText(target.labels[1]),
                    CommentText(target.labels[0])),
        {});
  } else {
    for (const std::string& label : target.labels) {
      add("score of " + label,
          fmt::format("{} is {} where this is the greatest score", column, CommentText(label)), {});
    }
  }
  return outputs;
}

// In a variable's own units, a line subtracts numbers of the size of the offset, and a Gaussian
// squares the scale.
void RequireWorkableUnits(Scaling scaling, std::string_view name, std::string_view format) {
  if (Range{1e-100, 1e100}.Contains(scaling.scale) &&
      std::abs(scaling.offset) <= 1e9 * scaling.scale) {
    return;
  }
  RefuseExport(format,
               fmt::format("column {} accurately, as it varies by {:.3g} around {:.3g}",
                           Quoted(name), scaling.scale, scaling.offset),
               R"(Fit the model on the column in other units, or use the format "sql".)");
}

Line LineInUnits(const Line& line, std::span<const Feature> features, Scaling target) {
  Line result{target.Undo(line.intercept), {}};
  for (int j = 0; j < Count(features); ++j) {
    result.slopes.push_back(line.slope(j) * target.scale / features[j].scaling.scale);
    result.intercept -= result.slopes.back() * features[j].scaling.offset;
  }
  return result;
}

Rule RuleInUnits(const Model& model, Rule rule, std::span<const int64_t> clusters) {
  // A lone rule answers wherever the row lies.
  if (model.rules.size() == 1) rule.terms.clear();
  for (Term& term : rule.terms) {
    const Scaling scaling = model.features[term.feature].scaling;
    term = {term.feature, scaling.Undo(term.center), term.sigma * scaling.scale};
  }
  for (Line& line : rule.lines) line = LineInUnits(line, model.features, model.target.scaling);
  for (const int64_t id : clusters) rule.lines.push_back({id == rule.cluster ? 1.0 : 0.0, {}});
  return rule;
}

}  // namespace

std::string CommentText(std::string_view text) { return Json(text).dump(); }

std::string Coefficients(const Line& line) {
  std::string text;
  for (const double slope : line.slopes) text += fmt::format("{} ", slope);
  return text + fmt::format("{}", line.intercept);
}

void RequireType1Rules(const Model& model, std::string_view format) {
  if (model.evolver) {
    RefuseExport(format, "an evolving model, which answers from its nearest granule");
  }
  if (model.rules.empty()) RefuseExport(format, "type-2 rules");
  if (model.fuzzifier) {
    RefuseExport(format, "clusters whose membership falls as a power of the distance");
  }
  if (model.features.empty()) RefuseExport(format, "a model that uses no input");
}

SugenoSystem SugenoOf(const Model& model, std::string_view format) {
  RequireType1Rules(model, format);
  SugenoSystem system;
  system.name = Identifiers().Claim(model.has_clusters() ? "clusters" : model.target.name);
  for (const Feature& feature : model.features) {
    RequireWorkableUnits(feature.scaling, model.NameOf(feature), format);
    system.inputs.push_back(InputOf(model, feature, system.identifiers));
  }
  RequireWorkableUnits({0, model.target.scaling.scale}, model.target.name, format);
  system.outputs = OutputsOf(model, system.identifiers);

  const std::vector<int64_t> clusters =
      model.has_clusters() ? ClusterIds(model.rules) : std::vector<int64_t>();
  const double top = std::ranges::max_element(model.rules, {}, &Rule::log_weight)->log_weight;
  for (const Rule& rule : model.rules) {
    system.rules.push_back(RuleInUnits(model, rule, clusters));
    system.rules.back().log_weight -= top;
  }

  system.notes = {"From granular. In SQL, granular.export(model, 'inputs') makes these inputs."};
  for (const auto* variables : {&system.inputs, &system.outputs}) {
    for (const SugenoVariable& variable : *variables) {
      system.notes.push_back(fmt::format("{}: {}", variable.name, variable.meaning));
    }
  }
  if (model.type2) {
    system.notes.emplace_back("The type-2 rules, for intervals and label sets, are not included.");
  }
  return system;
}

}  // namespace granular
