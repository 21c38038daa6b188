#include "core/table/plan.h"

#include <cctype>

#include "core/base/archive.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"

namespace granular {
namespace {

bool Contains(std::span<const std::string> names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

bool NamedLikeAnIdentifier(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return name == "id" || name.ends_with("_id");
}

Column NumberColumn(const Field& field, std::string_view role, std::string hint) {
  if (field.kind != ColumnKind::kNumber) {
    throw Error(Fault::kWrongType,
                fmt::format("{} {} has type {}, which is not a number", role, Quoted(field.name),
                            field.type_name),
                std::move(hint));
  }
  return {field.name, ColumnKind::kNumber, field.unit};
}

Column TargetColumn(Task task, const Field& field) {
  if (task == Task::kClassifier) return {field.name, ColumnKind::kCategory};
  return NumberColumn(field, "target", "Cast it to a number, or use granular.fit_classifier.");
}

Column InputColumn(const Field& field, const Options& options) {
  if (Contains(options.categorical, field.name)) return {field.name, ColumnKind::kCategory};
  if (!field.kind) {
    throw Error(Fault::kWrongType,
                fmt::format("input {} has type {}, which is neither a number nor a category",
                            Quoted(field.name), field.type_name),
                "Cast it, or name it in the option \"categorical\" to use its text.");
  }
  return {field.name, *field.kind, field.unit};
}

// Empty for a column that is used.
std::string ReasonToIgnore(const Field& field, const Options& options) {
  if (Contains(options.ignore, field.name)) return "named in the option \"ignore\"";
  if (options.inputs) {
    return Contains(*options.inputs, field.name) ? "" : "not named in the option \"inputs\"";
  }
  if (options.weight == field.name) return "holds the weights";
  if (Contains(options.categorical, field.name)) return "";
  if (NamedLikeAnIdentifier(field.name)) return "named like an identifier";
  if (field.identifier) return fmt::format("type {} holds identifiers", field.type_name);
  if (!field.kind)
    return fmt::format("type {} is neither a number nor a category", field.type_name);
  return "";
}

void CheckNamedColumns(Task task, const std::optional<std::string>& target, const Options& options,
                       std::span<const Field> fields) {
  const auto refuse = [](std::string_view option, const std::string& name, std::string_view why) {
    throw Error(Fault::kBadArgument,
                fmt::format("option \"{}\" names {}, which {}", option, Quoted(name), why),
                "Remove it from the option.");
  };
  for (const std::string& name : options.ignore) {
    // A name that a join has doubled can be ignored, though it could not be used.
    if (std::ranges::count(fields, name, &Field::name) == 0) {
      FindField(fields, name, "option \"ignore\"");
    }
  }
  for (const std::string& name : options.categorical) {
    FindField(fields, name, "option \"categorical\"");
    if (name == target && task == Task::kRegressor) refuse("categorical", name, "is the target");
  }
  if (target && options.weight == target) refuse("weight", *target, "is the target");
  if (!options.inputs) return;
  if (options.inputs->empty()) {
    throw Error(Fault::kBadArgument, "option \"inputs\" must name at least one column",
                "Leave the option out to use every suitable column.");
  }
  for (const std::string& name : *options.inputs) {
    if (name == target) refuse("inputs", name, "is the target");
    if (Contains(options.ignore, name)) refuse("inputs", name, "is also in option \"ignore\"");
    if (std::ranges::count(*options.inputs, name) > 1) refuse("inputs", name, "is there twice");
  }
}

void CheckColumns(const Archive& archive, const Plan& plan) {
  const int weights = plan.options.weight ? 1 : 0;
  const int targets = plan.has_target() ? 1 : 0;
  // `evaluate` samples features and memberships, which are unnamed numbers and no inputs.
  const bool is_evaluation =
      plan.inputs + int64_t{targets} + weights == 0 && Count(plan.columns) <= 2 * kMaxFeatures &&
      std::ranges::count(plan.columns, ColumnKind::kNumber, &Column::kind) == Count(plan.columns);
  archive.Require(is_evaluation || plan.inputs == Count(plan.columns) - targets - weights, "inputs",
                  "must count all columns but the target and the weight");
  std::vector<std::string> names;
  names.reserve(plan.columns.size());
  for (int i = 0; i < plan.inputs + targets; ++i) names.push_back(plan.columns[i].name);
  archive.RequireDistinct("columns", names);
  if (plan.has_target()) {
    const ColumnKind kind = plan.label_column() < 0 ? ColumnKind::kNumber : ColumnKind::kCategory;
    archive.Require(plan.columns[plan.target_column()].kind == kind, "columns",
                    "must have a target of the task's kind");
  }
  if (plan.options.weight) {
    const Column& weight = plan.columns.back();
    archive.Require(weight.kind == ColumnKind::kNumber && weight.name == plan.options.weight,
                    "columns", "must end with the weight");
  }
}

}  // namespace

bool Plan::NamedInOptions(const std::string& column) const {
  return Contains(options.categorical, column) ||
         (options.inputs && Contains(*options.inputs, column));
}

void Transfer(Archive& archive, Plan& plan) {
  archive.Field("task", plan.task);
  archive.Require(plan.task != Task::kEvolving, "task", "must not be \"evolving\"");
  archive.Embedded("options", plan.options.given);
  if (archive.reading()) plan.options = ParseOptions(plan.task, plan.options.given);
  archive.Field("columns", plan.columns);
  archive.Field("inputs", plan.inputs);
  archive.Field("ignored", plan.ignored);
  if (archive.reading()) CheckColumns(archive, plan);
}

int FindField(std::span<const Field> fields, const std::string& name, std::string_view role) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  if (found == fields.end()) {
    std::vector<std::string> names;
    for (const Field& field : fields) names.push_back(field.name);
    throw Error(Fault::kUndefinedColumn,
                fmt::format("the row has no column {}, needed for {}", Quoted(name), role),
                SpellingHint(name, names));
  }
  if (std::ranges::find(found + 1, fields.end(), name, &Field::name) != fields.end()) {
    throw Error(Fault::kAmbiguousColumn,
                fmt::format("the row has more than one column named {}", Quoted(name)),
                "Give each column its own name with AS.");
  }
  return static_cast<int>(found - fields.begin());
}

Plan MakePlan(Task task, const std::optional<std::string>& target, Options options,
              std::span<const Field> fields) {
  std::optional<Column> target_column;
  if (target) target_column = TargetColumn(task, fields[FindField(fields, *target, "the target")]);
  CheckNamedColumns(task, target, options, fields);

  Plan plan;
  plan.task = task;
  std::vector<std::string> names;
  for (const Field& field : fields) {
    if (field.name == target) continue;
    std::string reason = ReasonToIgnore(field, options);
    if (reason.empty()) {
      names.push_back(field.name);
    } else {
      plan.ignored[field.name] = std::move(reason);
    }
  }
  for (const std::string& name : options.inputs.value_or(names)) {
    const Field& field = fields[FindField(fields, name, "option \"inputs\"")];
    plan.columns.push_back(InputColumn(field, options));
  }
  plan.inputs = Count(plan.columns);
  if (target_column) plan.columns.push_back(*target_column);
  if (options.weight) {
    const Field& field = fields[FindField(fields, *options.weight, "option \"weight\"")];
    plan.columns.push_back(NumberColumn(field, "weight", "Cast it to a number."));
  }
  plan.options = std::move(options);
  return plan;
}

}  // namespace granular
