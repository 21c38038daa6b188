#include "core/model/match.h"

#include "core/base/error.h"
#include "core/base/spelling.h"

namespace granular {
namespace {

bool MatchesByPosition(std::span<const Input> inputs, std::span<const Field> fields) {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].name != fmt::format("f{}", i + 1)) return false;
  }
  return std::ranges::any_of(inputs, [&](const Input& input) {
    return input.used && std::ranges::count(fields, input.name, &Field::name) == 0;
  });
}

}  // namespace

std::vector<int> MatchInputs(std::span<const Input> inputs, std::span<const Field> fields) {
  std::vector<int> matches(inputs.size(), -1);
  const bool by_position = MatchesByPosition(inputs, fields);
  // A row may keep the places of the columns that the data ruled out, so that one ROW(...) serves
  // the models of all groups.
  const bool has_every_place = fields.size() == inputs.size();
  std::vector<std::string> used;
  for (int i = 0; i < Count(inputs); ++i) {
    if (!inputs[i].used) continue;
    const int place = has_every_place ? i : Count(used);
    matches[i] = by_position ? place : FindField(fields, inputs[i].name, "an input of the model");
    used.push_back(inputs[i].name);
  }
  if (by_position && !has_every_place && fields.size() != used.size()) {
    throw Error(
        Fault::kUndefinedColumn,
        fmt::format("the row has {} unnamed columns, and the model has {} inputs", fields.size(),
                    used.size()),
        fmt::format("Pass a table or subquery, or give these in order: {}.", QuotedList(used)));
  }
  return matches;
}

}  // namespace granular
