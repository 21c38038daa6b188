#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/evolve/evolver.h"

namespace granular {

// Asks an evolver about one row at a time. The evolver must outlive it.
class EvolvingPredictor {
 public:
  struct Membership {
    int64_t cluster;
    BoxGrades grades;
  };

  explicit EvolvingPredictor(const Evolver& evolver)
      : evolver_(evolver), readings_(evolver.inputs().size()) {}

  // The first cells are the inputs. False if all of those are missing.
  bool Load(Row row);

  std::optional<int64_t> Assign() const { return evolver_.Assign(readings_); }
  std::optional<std::string_view> Classify() const { return evolver_.Classify(readings_); }
  std::optional<double> Anomaly() const { return evolver_.Anomaly(readings_); }

  // The highest grades among each cluster's rules. The highest come first, and among equals the
  // assigned cluster. The evolver must not learn once this or those below have been called.
  std::vector<Membership> Memberships();

  // These two need a cluster, and are valid until they are next called. The first has a 1 for the
  // assigned cluster, by rising id. The second is the row in standard deviations of the clustered
  // rows, with each gap filled from its cluster.
  std::span<const double> CrispMemberships();
  std::span<const double> Position();

 private:
  void Prepare();
  int AssignedPlace();

  const Evolver& evolver_;
  std::vector<double> readings_;

  bool is_prepared_ = false;
  std::vector<BoxRule> rules_;
  std::vector<Outline> clusters_;
  std::vector<Scaling> scalings_;
  std::vector<double> crisp_;
  std::vector<double> position_;
};

}  // namespace granular
