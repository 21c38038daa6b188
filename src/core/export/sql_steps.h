#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/export/text.h"

namespace granular {

// Builds a scalar subquery in which each named value is computed once. Written out in place, the
// values would repeat for every rule, and the text would grow with the square of the rules.
class SqlSteps {
 public:
  // Names an expression over the table's columns, and returns the name. Nothing else can see those
  // columns, so their names never clash with ours.
  std::string Read(std::string name, std::string_view expression);

  // Names an expression over earlier names. A name that is known keeps its first meaning.
  std::string Let(std::string name, std::string_view expression);

  bool Has(std::string_view name) const { return steps_of_.contains(name); }

  // The subquery gives NULL where there is a condition and it fails.
  std::string Select(std::string_view answer, std::string_view condition) const;

 private:
  std::string Put(size_t step, std::string name, std::string_view expression);

  std::vector<Strings> steps_;
  std::map<std::string, size_t, std::less<>> steps_of_;
  size_t bytes_ = 0;
};

}  // namespace granular
