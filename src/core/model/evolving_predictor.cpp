#include "core/model/evolving_predictor.h"

#include <utility>

#include "core/base/limits.h"
#include "core/evolve/columns.h"

namespace granular {
namespace {

Scaling MixtureScaling(std::span<const Outline> clusters, int input) {
  double mean = 0;
  for (const Outline& cluster : clusters) mean += cluster.share * cluster.center[input];
  double variance = 0;
  for (const Outline& cluster : clusters) {
    variance += cluster.share * (Square(cluster.center[input] - mean) +
                                 Square(cluster.usual[input].HalfWidth() / kUsualSigmas));
  }
  return {mean, variance > 0 ? std::sqrt(variance) : 1};
}

}  // namespace

bool EvolvingPredictor::Load(Row row) {
  ReadingsOf(row, evolver_.inputs(), readings_);
  bool has_a_value = false;
  for (double& reading : readings_) {
    has_a_value |= !std::isnan(reading);
    reading = std::clamp(reading, -kMaxReading, kMaxReading);
  }
  return has_a_value;
}

void EvolvingPredictor::Prepare() {
  if (is_prepared_) return;
  rules_ = evolver_.Rules();
  clusters_ = evolver_.Clusters();
  for (int j = 0; j < Count(readings_); ++j) scalings_.push_back(MixtureScaling(clusters_, j));
  is_prepared_ = true;
}

std::vector<EvolvingPredictor::Membership> EvolvingPredictor::Memberships() {
  Prepare();
  std::vector<Membership> memberships;
  for (const Outline& cluster : clusters_) memberships.push_back({cluster.id, {}});
  for (const BoxRule& rule : rules_) {
    if (rule.cluster == 0) continue;
    BoxGrades& best =
        std::ranges::lower_bound(memberships, rule.cluster, {}, &Membership::cluster)->grades;
    const BoxGrades grades = rule.box.GradesOf(readings_);
    best = {std::max(best.lower, grades.lower), std::max(best.upper, grades.upper)};
  }
  const std::optional<int64_t> assigned = Assign();
  std::ranges::stable_sort(memberships, {}, [&](const Membership& each) {
    return std::pair(-each.grades.upper, each.cluster != assigned);
  });
  return memberships;
}

int EvolvingPredictor::AssignedPlace() {
  Prepare();
  return static_cast<int>(std::ranges::find(clusters_, Assign().value(), &Outline::id) -
                          clusters_.begin());
}

std::span<const double> EvolvingPredictor::CrispMemberships() {
  const int place = AssignedPlace();
  crisp_.assign(clusters_.size(), 0);
  crisp_[place] = 1;
  return crisp_;
}

std::span<const double> EvolvingPredictor::Position() {
  const int place = AssignedPlace();
  position_.clear();
  for (int j = 0; j < Count(readings_); ++j) {
    const double value = std::isnan(readings_[j]) ? clusters_[place].center[j] : readings_[j];
    position_.push_back(std::clamp(scalings_[j].Apply(value), -Ruler::kFarthest, Ruler::kFarthest));
  }
  return position_;
}

}  // namespace granular
