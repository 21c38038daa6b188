#include "core/table/sketch_plan.h"

#include "core/base/option_reader.h"

namespace granular {
namespace {

constexpr const char* kExample = R"(For example: '{"task": "regressor", "target": "price"}'.)";
constexpr const char* kSameOptions = "Make every sketch with the same options.";

[[noreturn]] void RefuseMerge(std::string_view difference, std::string hint) {
  throw Error(Fault::kBadArgument, fmt::format("the sketches cannot be merged: {}", difference),
              std::move(hint));
}

void RequireSame(std::string_view what, std::string_view ours, std::string_view theirs,
                 const char* hint) {
  if (ours == theirs) return;
  RefuseMerge(fmt::format("{} is {} in one and {} in another", what, Prefix(ours, 200),
                          Prefix(theirs, 200)),
              hint);
}

void RequireSameOptions(const Options& ours, const Options& theirs) {
  const std::array given = {Json::parse(ours.given), Json::parse(theirs.given)};
  for (const Json& options : given) {
    for (const auto& item : options.items()) {
      const auto value_in = [&](const Json& each) {
        return each.contains(item.key()) ? each[item.key()].dump() : "not given";
      };
      RequireSame("option " + Quoted(item.key()), value_in(given[0]), value_in(given[1]),
                  kSameOptions);
    }
  }
}

std::string KindOf(const Column& column) {
  if (column.kind == ColumnKind::kArray) return "an array";
  if (column.kind == ColumnKind::kCategory) return "a category";
  if (column.unit == Unit::kPlain) return "a number";
  return fmt::format("of type {}", NamesOf(column.unit)[static_cast<int>(column.unit)]);
}

void RequireInputsAmong(const Plan& plan, const Plan& other) {
  const auto others = std::span(other.columns).first(other.inputs);
  for (const Column& input : std::span(plan.columns).first(plan.inputs)) {
    if (std::ranges::count(others, input.name, &Column::name) > 0) continue;
    RefuseMerge(fmt::format("column {} is an input of one and not of another", Quoted(input.name)),
                "Give every sketch the same columns, or name them in the option \"inputs\".");
  }
}

}  // namespace

Request ParseSketchOptions(std::string_view json) {
  OptionReader reader(json);
  Json rest = Json::parse(json);
  if (!reader.Has("task")) {
    throw Error(Fault::kBadArgument, "option \"task\" is needed to sketch rows", kExample);
  }
  if (rest["task"] == "evolving") {
    throw Error(Fault::kBadArgument,
                R"(option "task" cannot be "evolving", as that depends on the order of the rows)",
                "Use granular.evolve, and continue its model with granular.evolve_from.");
  }
  Request request;
  const auto tasks = NamesOf(Task()).first(static_cast<size_t>(Task::kEvolving));
  request.task = static_cast<Task>(reader.Choice("task", tasks, 0));
  reader.Column("target", request.target);
  reader.OnlyIf(request.task != Task::kClusters, {"target"}, "to tasks regressor and classifier");
  if (request.task != Task::kClusters && !request.target) {
    throw Error(Fault::kBadArgument, "option \"target\" must name the column to predict", kExample);
  }
  rest.erase("task");
  rest.erase("target");
  request.options = ParseOptions(request.task, rest.dump());
  return request;
}

Plan CommonPlan(Plan ours, const Plan& theirs) {
  const auto task_of = [](const Plan& plan) {
    return Quoted(NamesOf(plan.task)[static_cast<int>(plan.task)]);
  };
  RequireSame("the task", task_of(ours), task_of(theirs), kSameOptions);
  if (ours.has_target()) {
    const auto target_of = [](const Plan& plan) {
      return Quoted(plan.columns[plan.target_column()].name);
    };
    RequireSame("the target", target_of(ours), target_of(theirs), kSameOptions);
  }
  RequireSameOptions(ours.options, theirs.options);
  RequireInputsAmong(ours, theirs);
  RequireInputsAmong(theirs, ours);
  RequireSame("the number of columns", std::to_string(ours.columns.size()),
              std::to_string(theirs.columns.size()), kSameOptions);
  for (int i = 0; i < Count(ours.columns); ++i) {
    const std::string name = Quoted(ours.columns[i].name);
    if (ours.columns[i].name != theirs.columns[i].name) {
      RefuseMerge(fmt::format("input {} is {} in one and {} in another", i + 1, name,
                              Quoted(theirs.columns[i].name)),
                  "Select the columns in one order, or name them in the option \"inputs\".");
    }
    RequireSame("column " + name, KindOf(ours.columns[i]), KindOf(theirs.columns[i]),
                "Cast it to one type before sketching.");
  }
  // Of two reasons the lesser stands, so that the order of merging plays no part.
  for (const auto& [name, reason] : theirs.ignored) {
    std::string& kept = ours.ignored.try_emplace(name, reason).first->second;
    kept = std::min(kept, reason);
  }
  return ours;
}

}  // namespace granular
