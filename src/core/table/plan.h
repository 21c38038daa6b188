#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/grid.h"
#include "core/base/options.h"
#include "core/table/column.h"

namespace granular {

// A column of the rows that the user passes in.
struct Field {
  std::string name;
  std::string type_name;
  std::optional<ColumnKind> kind;  // none for a type that only `categorical` makes usable
  Unit unit = Unit::kPlain;
  bool identifier = false;  // by its type
};

// What a fit reads from each row, decided from the row's type and the options alone.
struct Plan {
  Task task = Task::kRegressor;
  Options options;
  std::vector<Column> columns;  // the inputs, then the target and the weight if there are any
  int inputs = 0;
  std::map<std::string, std::string> ignored;  // name and reason

  bool has_target() const { return task != Task::kClusters; }
  int target_column() const { return inputs; }
  int weight_column() const { return options.weight ? Count(columns) - 1 : -1; }
  int label_column() const { return task == Task::kClassifier ? target_column() : -1; }
  bool NamedInOptions(const std::string& column) const;
};

void Transfer(Archive& archive, Plan& plan);

// Clusters have no target.
Plan MakePlan(Task task, const std::optional<std::string>& target, Options options,
              std::span<const Field> fields);

// The index of the one field of this name. `role` says in an error what it was wanted for.
int FindField(std::span<const Field> fields, const std::string& name, std::string_view role);

}  // namespace granular
