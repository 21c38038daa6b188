#pragma once

#include <set>
#include <string>
#include <string_view>

namespace granular {

// Gives out names that fuzzylite and MATLAB accept, each once.
class Identifiers {
 public:
  std::string Claim(std::string_view wish);

 private:
  std::set<std::string> taken_;
};

}  // namespace granular
