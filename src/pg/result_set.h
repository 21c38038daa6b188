#pragma once

#include <initializer_list>

#include "pg/server.h"

namespace granular {

// The rows that a set-returning function gives, all made in one call.
class ResultSet {
 public:
  explicit ResultSet(FunctionCallInfo fcinfo);

  void Add(std::initializer_list<NullableDatum> row) const;

 private:
  FunctionCallInfo fcinfo_;
};

}  // namespace granular
