#pragma once

#include "core/present/contributions.h"
#include "core/present/reasons.h"

namespace granular {

// What a predictor keeps from row to row, so that it can say why it answers as it does.
class Explainer {
 public:
  static Explainer& Of(Predictor& predictor) {
    std::shared_ptr<Explainer>& kept = predictor.explainer();
    if (!kept) kept = std::make_shared<Explainer>(predictor);
    return *kept;
  }

  explicit Explainer(Predictor& predictor) : predictor_(predictor) {}

  std::span<const Reason> Reasons() { return Made(reasons_).Find(); }
  std::span<const Contribution> Contributions(std::optional<std::string_view> label) {
    return Made(contributions_).Find(label);
  }

 private:
  template <class Finder>
  Finder& Made(std::optional<Finder>& finder) {
    return finder ? *finder : finder.emplace(predictor_);
  }

  Predictor& predictor_;
  std::optional<ReasonFinder> reasons_;
  std::optional<ContributionFinder> contributions_;
};

}  // namespace granular
