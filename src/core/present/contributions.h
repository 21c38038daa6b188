#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/attribution.h"
#include "core/model/predictor.h"

namespace granular {

struct Contribution {
  std::optional<std::string_view> input;  // none for the baseline
  std::optional<std::string> value;       // none if it is missing
  double effect;
};

// Finds what each input adds to a predictor's answer. The predictor must outlive it.
class ContributionFinder {
 public:
  // An error for an evolving model.
  explicit ContributionFinder(Predictor& predictor);

  // For the row that the predictor has loaded: the largest effects first, and the baseline last.
  // Valid until the next call. A label names one of a classifier's, or a cluster's id; by default
  // it is the one that the row is given.
  std::span<const Contribution> Find(std::optional<std::string_view> label);

 private:
  int FindOutcome(std::string_view label) const;
  std::optional<std::string> ValueOf(const Player& player) const;

  Predictor& predictor_;
  const Model& model_;
  Attribution attribution_;
  std::vector<std::string> player_names_;
  std::vector<Contribution> contributions_;
};

}  // namespace granular
