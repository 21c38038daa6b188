#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/options.h"
#include "core/evolve/evolver.h"
#include "core/fuzzy/rule.h"
#include "core/model/novelty.h"
#include "core/model/portrait.h"
#include "core/model/target.h"
#include "core/model/type2.h"
#include "core/table/feature.h"

namespace granular {

using Figures = std::map<std::string, double>;

// How a model came about. Only `summary` reads it.
struct Training {
  std::string options = "{}";
  int64_t rows_seen = 0;
  int64_t rows_skipped = 0;
  int64_t rows_used = 0;
  std::map<std::string, std::string> ignored;
  std::vector<std::string> notes;
  Figures validation;
  Figures cross_validation;
};

// What was observed of the rules on the training rows. An edit to the rules voids it.
struct Description {
  std::string parameters;                 // the ParameterDigest of the model that was observed
  std::vector<Portrait> portraits;        // one for each rule
  std::vector<ClusterPortrait> clusters;  // by rising id
  std::vector<Portrait> type2_portraits;
  Figures fidelity;
};

// docs/model-format.md describes each part. A model written by hand may lack the optional ones.
struct Model {
  Task task = Task::kRegressor;
  Method method = Method::kFggca;
  bool published = false;
  std::vector<Input> inputs;
  std::vector<Feature> features;
  Target target;            // unused in a cluster model
  std::vector<Rule> rules;  // none if the type-2 rules give the answer
  std::optional<Type2> type2;
  std::optional<double> fuzzifier;         // of a cluster model; see Memberships
  std::shared_ptr<const Evolver> evolver;  // of an evolving model, in place of features and rules
  std::optional<Description> description;
  std::optional<Novelty> novelty;
  std::vector<std::vector<double>> background;  // see BackgroundOf
  std::optional<Training> training;

  bool has_clusters() const { return task == Task::kClusters; }
  bool is_calibrated() const { return type2 && type2->calibration; }
  // Its type-2 rules conclude offsets from the estimate.
  bool has_widths() const { return is_calibrated() && task == Task::kRegressor; }
  int type2_rules() const { return type2 ? Count(type2->base.rules) : 0; }
  int outputs() const { return has_clusters() ? 0 : target.outputs(); }

  std::string NameOf(const Feature& feature) const {
    return inputs[feature.input].NameOf(feature.element);
  }
};

}  // namespace granular
