#include "core/evolve/settings.h"

#include "core/base/limits.h"
#include "core/base/option_reader.h"

namespace granular {

EvolveSettings ParseEvolveSettings(std::string_view json) {
  OptionReader reader(json);
  return ReadEvolveSettings(reader);
}

EvolveSettings ReadEvolveSettings(OptionReader& reader) {
  static constexpr std::array<std::string_view, 2> kMerges = {"mean", "hull"};
  EvolveSettings settings;
  reader.Flag("published", settings.published);
  reader.Columns("inputs", settings.inputs);
  reader.Columns("ignore", settings.ignore);
  reader.Column("label", settings.label);
  reader.Number("half_life", 50, 1e15, settings.half_life);
  // The paper has no cap, so there the default is the highest.
  if (settings.published) settings.max_granules = kMaxGranules;
  reader.Whole("max_granules", 8, kMaxGranules, settings.max_granules);
  reader.Number("resolution", 0.001, 4, settings.resolution);
  reader.Number("alert_above", 0, 1e15, settings.alert_above);
  reader.Number("epsilon", 1e-6, 0.5, settings.epsilon);
  reader.Number("alpha", 0, 1, settings.alpha);
  reader.Number("beta", 0, 1, settings.beta);
  reader.Number("rho", 0, 1, settings.rho);
  settings.hull = reader.Choice("merge", kMerges, 0) == 1;
  settings.given = reader.Finish();

  reader.OnlyIf(settings.published, {"epsilon", "alpha", "beta", "rho", "merge"},
                "with \"published\": true");
  reader.OnlyIf(!settings.published, {"half_life", "resolution"}, "without \"published\": true");
  return settings;
}

}  // namespace granular
