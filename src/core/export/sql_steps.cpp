#include "core/export/sql_steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace granular {
namespace {

// PostgreSQL allows 1,664.
constexpr size_t kMostColumns = 1000;
constexpr std::string_view kNameLetters = "abcdefghijklmnopqrstuvwxyz0123456789_";

}  // namespace

std::string SqlSteps::Read(std::string name, std::string_view expression) {
  return Put(0, std::move(name), expression);
}

std::string SqlSteps::Let(std::string name, std::string_view expression) {
  // It goes in the step after the last one that it names. A word in a literal can only delay it.
  size_t step = 1;
  for (size_t at = 0; at < expression.size();) {
    const size_t end = std::min(expression.find_first_not_of(kNameLetters, at), expression.size());
    const auto found = steps_of_.find(expression.substr(at, end - at));
    if (found != steps_of_.end()) step = std::max(step, found->second + 1);
    at = end + 1;
  }
  return Put(step, std::move(name), expression);
}

std::string SqlSteps::Put(size_t step, std::string name, std::string_view expression) {
  if (!steps_of_.emplace(name, step).second) return name;
  steps_.resize(std::max(steps_.size(), step + 1));
  steps_[step].push_back(fmt::format("{} AS {}", expression, name));
  CheckExportSize(bytes_ += steps_[step].back().size());
  return name;
}

std::string SqlSteps::Select(std::string_view answer, std::string_view condition) const {
  Strings sources;
  for (size_t step = 0; step < steps_.size(); ++step) {
    const std::span<const std::string> columns = steps_[step];
    for (size_t at = 0; at < columns.size(); at += kMostColumns) {
      // OFFSET 0 keeps the planner from writing the values out in place.
      sources.push_back(fmt::format(
          "{}(SELECT\n    {}\n    OFFSET 0) step{}", step > 0 ? "LATERAL " : "",
          Joined(columns.subspan(at, std::min(kMostColumns, columns.size() - at)), ",\n    "),
          sources.size() + 1));
    }
  }
  std::string text = fmt::format("(SELECT {}", answer);
  if (!sources.empty()) text += "\n  FROM " + Joined(sources, ",\n  ");
  if (!condition.empty()) text += fmt::format("\n  WHERE {}", condition);
  return text + ")";
}

}  // namespace granular
