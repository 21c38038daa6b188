#pragma once

#include <span>
#include <vector>

#include "core/evolve/alarm.h"
#include "core/evolve/event.h"
#include "core/evolve/outline.h"
#include "core/evolve/settings.h"

namespace granular {

struct PublishedGranule : Box {
  int64_t id = 0;
  int64_t inner_hits = 0;  // with the row that created it
  int64_t rows = 0;
  int64_t last_row = 0;
  std::vector<int64_t> votes;  // for each label from 1, as far as the last that it has seen
};

struct PublishedState {
  int64_t rows = 0;
  int64_t ids_used = 0;
  std::vector<PublishedGranule> granules;  // by rising id
};

// Fuzzy eIX (Aguiar and Leite, 2020), for inputs in [0, 1]. Each granule is a cluster. The
// equations are reconstructed, as docs/evolving.md explains.
class PublishedLearner {
 public:
  explicit PublishedLearner(const EvolveSettings& settings);

  const PublishedState& state() const { return state_; }
  void Restore(PublishedState state) { state_ = std::move(state); }

  void Learn(std::span<const double> row, int label, std::vector<Event>& events);

  int64_t Assign(std::span<const double> row) const;
  int Classify(std::span<const double> row) const;
  Strangeness Inspect(std::span<const double> row, Detail detail) const;

  std::vector<BoxRule> Rules() const;
  std::vector<Outline> Clusters() const;

 private:
  // The highest membership, then the nearest centre; -1 for none.
  int Winner(std::span<const double> row, bool needs_label = false) const;
  int Create(std::span<const double> row, std::vector<Event>& events);
  void Resize(PublishedGranule& granule, std::span<const double> row) const;
  void Balance();
  void MergeFrom(int touched, std::vector<Event>& events);

  int max_granules_;
  double epsilon_;
  double alpha_;
  double beta_;
  double rho_;
  bool hull_;
  PublishedState state_;
};

}  // namespace granular
