#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/model/predictor.h"
#include "core/present/rule_list.h"

namespace granular {

struct Reason {
  int rule_id;
  std::string_view rule;
  double share;
  std::optional<double> output;
};

// Finds the rules that give a predictor its answer. The predictor must outlive it.
class ReasonFinder {
 public:
  explicit ReasonFinder(Predictor& predictor);

  // For the row that the predictor has loaded, by falling share. Valid until the next call.
  std::span<const Reason> Find();

 private:
  void AddReasons(std::span<const double> shares);
  void AddLineReasons();
  void AddClusterReasons();
  void AddType2Reasons();
  void AddBoxReasons();

  Predictor& predictor_;
  const Model& model_;
  std::vector<ListedRule> rules_;

  // One of these, for the kind of model.
  std::optional<Inference> inference_;
  std::optional<Memberships> memberships_;
  std::optional<Type2Inference> type2_inference_;
  std::vector<BoxRule> boxes_;

  std::vector<Reason> reasons_;
};

}  // namespace granular
