#include "core/learn/fit.h"

#include <fmt/core.h>

#include "core/learn/calibrate.h"
#include "core/learn/clusters.h"
#include "core/learn/describe.h"
#include "core/learn/features.h"
#include "core/learn/novelty.h"
#include "core/learn/published.h"
#include "core/learn/quality.h"
#include "core/learn/wild_targets.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

void DropWildTargets(Table& table, const Options& options, Training& training) {
  const std::vector<int> tame = RowsWithTameTargets(table, options.log_target);
  const int wild = table.rows() - Count(tame);
  if (wild == 0) return;
  training.notes.push_back(fmt::format(
      "left out {} of the rows used, because the target is far beyond all others and no input "
      "explains it",
      wild));
  table = table.Subset(tame);
}

// Sets the model's inputs and features too.
Problem Prepare(const Plan& plan, Table& table, Model& model) {
  const Options& options = plan.options;
  Problem problem =
      StartProblem(LearnTarget(plan.columns[plan.target_column()], table, options), table);
  model.features = options.published ? LearnPublishedFeatures(table) : LearnFeatures(table);
  if (plan.task == Task::kRegressor && !options.published) {
    UnfenceTrends(table, problem.y, model.features);
  }
  model.inputs = table.inputs;
  problem.z = Encoder(model.inputs, model.features).EncodeTable(table);
  return problem;
}

// Both of these set the model's rules and target, and return the linear model to compare with.
Rule LearnByDefault(const Problem& problem, const Table& table, const Hierarchy& hierarchy,
                    const Options& options, Model& model, Training& training) {
  LearnedRules learned = SearchRules(problem, hierarchy, options);
  model.target = problem.target;
  if (problem.target.has_labels()) {
    CalibrateLabels(problem, table, learned);
  } else {
    model.target.range = EstimateRange(problem, learned.rules);
  }
  if (const int held_out = learned.validation.rows(); held_out > 0) {
    training.validation = CompareWithLinear(model.target, table, table.rows() - held_out,
                                            learned.validation, learned.linear_validation);
  }
  if (options.rules && Count(learned.rules) < *options.rules) {
    training.notes.push_back(fmt::format("the rows allow only {} of the {} rules asked for",
                                         learned.rules.size(), *options.rules));
  }
  model.rules = std::move(learned.rules);
  return learned.linear;
}

Rule LearnAsPublished(const Problem& problem, const Options& options, Model& model,
                      Training& training) {
  model.target = problem.target;
  model.target.range = Range();
  model.rules = PublishedRules(problem, options);
  training.notes.emplace_back("the published method holds no rows out, so there is no validation");
  Options one_cluster = options;
  one_cluster.radius = kMaxMagnitude;
  return PublishedRules(problem, one_cluster).front();
}

}  // namespace

std::optional<Model> Fit(const Plan& plan, Sample& sample) {
  if (sample.rows_usable() == 0) return std::nullopt;
  const Options& options = plan.options;
  Table table = MakeTable(plan, sample);
  Model model;
  model.task = plan.task;
  model.method = options.method;
  model.published = options.published;
  Training& training = model.training.emplace();
  training.options = options.given;
  training.rows_seen = sample.rows_usable() + sample.rows_skipped();
  training.rows_skipped = sample.rows_skipped();
  training.rows_used = table.rows_used;
  training.ignored = table.ignored;
  if (model.has_clusters()) {
    LearnClusters(plan, table, model);
    return model;
  }
  if (plan.task == Task::kRegressor && !options.published)
    DropWildTargets(table, options, training);

  const Problem problem = Prepare(plan, table, model);
  const Hierarchy hierarchy = SeedHierarchy(problem);
  const Rule linear = options.published
                          ? LearnAsPublished(problem, options, model, training)
                          : LearnByDefault(problem, table, hierarchy, options, model, training);
  model.novelty = LearnNovelty(model, table, problem.z, hierarchy);
  Describe(model, table, problem.z, linear);
  return model;
}

}  // namespace granular
