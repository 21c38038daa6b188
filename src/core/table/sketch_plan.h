#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/table/plan.h"

namespace granular {

// What the caller of an aggregate asks for.
struct Request {
  Task task = Task::kRegressor;
  std::optional<std::string> target;
  Options options;
};

// The options of `sketch_rows`: those of a fit, with "task" and "target" among them.
Request ParseSketchOptions(std::string_view json);

// The plan of two sketches together, which has the columns that either left out as left out. Any
// other difference between them is an error that names it.
Plan CommonPlan(Plan ours, const Plan& theirs);

}  // namespace granular
