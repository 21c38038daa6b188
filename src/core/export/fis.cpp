#include "core/export/fis.h"

#include "core/export/sugeno.h"

namespace granular {
namespace {

// MATLAB wants a condition in every rule, and this one is always 1.
constexpr Term kAnyValue{0, 0, 1e150};

void AddVariable(ExportLines& lines, std::string_view section, const SugenoVariable& variable,
                 const Strings& functions) {
  lines.Add(fmt::format("\n[{}]\nName='{}'\nRange=[{} {}]\nNumMFs={}", section, variable.name,
                        variable.range.low, variable.range.high, functions.size()));
  for (size_t i = 0; i < functions.size(); ++i) {
    lines.Add(fmt::format("MF{}={}", i + 1, functions[i]));
  }
}

}  // namespace

std::string FisText(const Model& model) {
  if (model.target.log_shift) {
    RefuseExport("fis", "a target on a log scale", R"(Use the format "fll" or "sql".)");
  }
  if (model.target.range != Range() && model.description &&
      model.description->fidelity.contains("rows_clamped")) {
    RefuseExport("fis", "the floor or cap that some training rows' estimates are held to",
                 R"(Use the format "fll" or "sql", or export the model without it: )"
                 "(model::jsonb #- '{target,range}')::granular.model.");
  }
  SugenoSystem system = SugenoOf(model, "fis");

  std::vector<Strings> sets(system.inputs.size());
  std::vector<Strings> conclusions(system.outputs.size());
  Strings rules;
  size_t bytes = 0;
  for (Rule& rule : system.rules) {
    const size_t number = rules.size() + 1;
    if (rule.terms.empty()) rule.terms = {kAnyValue};
    Strings conditions(system.inputs.size(), "0");
    for (const Term& term : rule.terms) {
      Strings& own = sets[term.feature];
      own.push_back(fmt::format("'rule{}':'gaussmf',[{} {}]", number, term.sigma, term.center));
      conditions[term.feature] = std::to_string(own.size());
    }
    for (size_t k = 0; k < rule.lines.size(); ++k) {
      const Line& line = rule.lines[k];
      conclusions[k].push_back(fmt::format("'rule{}':'{}',[{}]", number,
                                           line.slopes.empty() ? "constant" : "linear",
                                           Coefficients(line)));
      CheckExportSize(bytes += conclusions[k].back().size());
    }
    rules.push_back(fmt::format("{}, {} ({}) : 1", Joined(conditions, " "),
                                Joined(Strings(rule.lines.size(), std::to_string(number)), " "),
                                std::exp(rule.log_weight)));
  }

  ExportLines lines;
  for (const std::string& note : system.notes) lines.Add("% " + note);
  lines.Add("% Each input must lie within its Range.");
  if (model.task == Task::kRegressor && model.target.range != Range()) {
    lines.Add("% Clamp the output to its Range, as granular does and evalfis does not.");
  }
  lines.Add(fmt::format(
      "[System]\nName='{}'\nType='sugeno'\nVersion=2.0\nNumInputs={}\nNumOutputs={}\nNumRules={}\n"
      "AndMethod='prod'\nOrMethod='max'\nImpMethod='prod'\nAggMethod='sum'\nDefuzzMethod='wtaver'",
      system.name, sets.size(), conclusions.size(), rules.size()));
  for (size_t j = 0; j < sets.size(); ++j) {
    AddVariable(lines, fmt::format("Input{}", j + 1), system.inputs[j], sets[j]);
  }
  for (size_t k = 0; k < conclusions.size(); ++k) {
    AddVariable(lines, fmt::format("Output{}", k + 1), system.outputs[k], conclusions[k]);
  }
  lines.Add("\n[Rules]");
  for (const std::string& rule : rules) lines.Add(rule);
  return lines.Take();
}

}  // namespace granular
