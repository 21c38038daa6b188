#include "core/model/calibration.h"

#include "core/fuzzy/transfer.h"

namespace granular {

double Calibration::ScoreAt(double level) const {
  const auto found =
      std::ranges::partition_point(levels, [&](double each) { return !Reaches(each, level); });
  return found == levels.end() ? kInfinity : scores[found - levels.begin()];
}

void Transfer(Archive& archive, Calibration& calibration) {
  const auto is_level = [](double level) { return level > 0 && level < 1; };
  archive.Field("coverage", calibration.coverage);
  archive.Require(is_level(calibration.coverage), "coverage", "must be above 0 and below 1");
  archive.Optional("levels", calibration.levels);
  archive.Require(std::ranges::all_of(calibration.levels, is_level) &&
                      std::ranges::is_sorted(calibration.levels),
                  "levels", "must rise, and be above 0 and below 1");
  TransferNumbers(archive, "scores", calibration.scores, 0);
  archive.Require(calibration.scores.size() == calibration.levels.size() &&
                      std::ranges::is_sorted(calibration.scores),
                  "scores", "must rise, and have an entry for each level");
}

}  // namespace granular
