#include "core/evolve/columns.h"

#include "core/base/error.h"
#include "core/base/spelling.h"

namespace granular {
namespace {

bool IsNumberOrBoolean(const Field& field) {
  return field.kind == ColumnKind::kNumber || field.type_name == "boolean";
}

void CheckNamedColumns(const EvolveSettings& settings, std::span<const Field> fields) {
  if (settings.label) FindField(fields, *settings.label, "option \"label\"");
  for (const std::string& name : settings.inputs.value_or(std::vector<std::string>())) {
    const Field& field = fields[FindField(fields, name, "option \"inputs\"")];
    if (name == settings.label) {
      throw Error(Fault::kBadArgument,
                  fmt::format("option \"inputs\" names {}, which is the label", Quoted(name)),
                  "Remove it from the option.");
    }
    if (IsNumberOrBoolean(field)) continue;
    throw Error(Fault::kWrongType,
                fmt::format("input {} has type {}, and evolving models take only numbers and "
                            "booleans",
                            Quoted(name), field.type_name),
                "Cast it, or learn a model for each of its values.");
  }
}

double BooleanOf(std::string_view text, const Column& input) {
  if (text == "true" || text == "t") return 1;
  if (text == "false" || text == "f") return 0;
  throw Error(Fault::kWrongType,
              fmt::format("column {} holds {}, and the model needs a boolean", Quoted(input.name),
                          Quoted(text)),
              "Cast it to boolean.");
}

}  // namespace

EvolvingColumns ChooseEvolvingColumns(const EvolveSettings& settings,
                                      std::span<const Field> fields) {
  CheckNamedColumns(settings, fields);
  Options options;
  options.inputs = settings.inputs;
  options.ignore = settings.ignore;
  const Task task = settings.label ? Task::kClassifier : Task::kClusters;
  const Plan plan = MakePlan(task, settings.label, std::move(options), fields);

  EvolvingColumns columns{{}, plan.ignored};
  for (const Column& column : std::span(plan.columns).first(plan.inputs)) {
    const Field& field = fields[FindField(fields, column.name, "an input")];
    if (!IsNumberOrBoolean(field)) {
      columns.ignored[column.name] =
          fmt::format("type {} is neither a number nor a boolean", field.type_name);
    } else if (!settings.inputs && (IsMoment(column.unit) || column.unit == Unit::kTime)) {
      columns.ignored[column.name] =
          "dates and times are used only if the option \"inputs\" names them";
    } else {
      columns.inputs.push_back(column);
    }
  }
  return columns;
}

void ReadingsOf(Row row, std::span<const Column> inputs, std::span<double> readings) {
  for (size_t j = 0; j < inputs.size(); ++j) {
    if (inputs[j].kind == ColumnKind::kNumber) {
      readings[j] = Canonical(row[j].number);
    } else {
      readings[j] = row[j].has_text() ? BooleanOf(row[j].text, inputs[j]) : kNaN;
    }
  }
}

}  // namespace granular
