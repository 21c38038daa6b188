#pragma once

#include <span>
#include <vector>

#include "core/evolve/alarm.h"
#include "core/evolve/granule_space.h"
#include "core/evolve/lineage.h"
#include "core/evolve/outline.h"
#include "core/evolve/settings.h"

namespace granular {

struct AdaptiveState {
  static constexpr int kRecentRows = 5;

  int64_t rows = 0;
  int64_t ids_used = 0;
  double radius = 0;  // for each input, in spreads
  // The mean squared cosine between one row's step from its granule and the next row's. It is 1
  // over the number of directions that the rows spread in, and so detects correlated inputs.
  double alignment = 0;
  int64_t alignments = 0;
  std::vector<double> last_step;
  std::vector<double> recent;  // the last rows one after the other, each at its number modulo those
  std::vector<Ruler> rulers;
  std::vector<Granule> granules;  // by rising id
  Lineage lineage;
};

// The default method: granules of a radius that tunes itself, on inputs in any units, which fade
// and are grouped into clusters by density. Its public members are those of PublishedLearner.
class AdaptiveLearner {
 public:
  static constexpr double kLargestRadius = 4;

  AdaptiveLearner(const EvolveSettings& settings, int inputs);

  const AdaptiveState& state() const { return state_; }
  void Restore(AdaptiveState state);

  void Learn(std::span<const double> row, int label, std::vector<Event>& events);

  // These leave out inputs that are NaN, and give 0 for none.
  int64_t Assign(std::span<const double> row) const;
  int Classify(std::span<const double> row) const;
  Strangeness Inspect(std::span<const double> row, Detail detail) const;

  // The shares are weights, not yet scaled to a sum of 1.
  std::vector<BoxRule> Rules() const;
  std::vector<Outline> Clusters() const;

 private:
  // Upkeep comes after every this many rows.
  static constexpr int64_t kPeriod = 64;
  // After this many, what changes slowly is looked at less often.
  static constexpr int64_t kSettledRows = 1024;
  // In squared radii: a granule whose rows scatter more has gathered a sparse cluster.
  static constexpr double kWideScatter = 1.5;

  // For each row, in adaptive.cpp.
  void NoteRecent(std::span<const double> row);
  void FollowScales(std::span<const double> row);
  void FixScales();
  void PlaceGranules();
  void NoteBorder(int winner, int second, float lead);
  bool GathersSparseRows(int winner, std::span<float> distances) const;
  void NoteStep(const Granule& granule, std::span<const double> row);
  void Join(int winner, std::span<const double> row, int label);
  void Create(std::span<const double> row, int label, int64_t cluster);

  // Now and then, in adaptive_upkeep.cpp.
  void MaintainIfDue(std::vector<Event>& events);
  template <class Condition>
  void Retire(const Condition& condition);
  void Fade(int64_t rows);
  void DrainSurplus();
  void MergeNeighbours();
  void Balance();
  bool GroupingIsDue() const;
  void Regroup(std::vector<Event>& events);
  double Extent(double scatter) const;
  double Bandwidth(double usual_scatter) const;

  // The squared distance up to which a granule takes a row.
  double reach() const { return varying_inputs_ * Square(state_.radius); }

  double half_life_;
  int max_granules_;
  double resolution_;
  AdaptiveState state_;

  // Made from the state.
  GranuleSpace space_;
  int varying_inputs_ = 1;  // at least 1
  int fixed_inputs_ = 0;

  // Granules that are gone, kept for their memory: a quarter of all rows need a new one.
  std::vector<Granule> spares_;
};

}  // namespace granular
