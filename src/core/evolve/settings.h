#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace granular {

class OptionReader;

// docs/evolving.md gives the meaning and range of each.
struct EvolveSettings {
  std::optional<std::vector<std::string>> inputs;
  std::vector<std::string> ignore;
  std::optional<std::string> label;
  double half_life = 300;
  int max_granules = 128;
  double resolution = 0.2;
  double alert_above = 3;

  bool published = false;
  double epsilon = 0.055;
  double alpha = 0.3;
  double beta = 0.3;
  double rho = 0.25;
  bool hull = false;

  std::string given = "{}";  // as JSON
};

// Refuses an unknown option, a bad value, and an option that the method would ignore.
EvolveSettings ParseEvolveSettings(std::string_view json);

// The same, for a caller that has first read options of its own.
EvolveSettings ReadEvolveSettings(OptionReader& reader);

}  // namespace granular
