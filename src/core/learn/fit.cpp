#include "core/learn/fit.h"

#include <fmt/core.h>

#include "core/learn/calibrate.h"
#include "core/learn/clusters.h"
#include "core/learn/cross_validation.h"
#include "core/learn/describe.h"
#include "core/learn/describe_type2.h"
#include "core/learn/features.h"
#include "core/learn/leaks.h"
#include "core/learn/novelty.h"
#include "core/learn/published.h"
#include "core/learn/quality.h"
#include "core/learn/stand_ins.h"
#include "core/learn/type2.h"
#include "core/learn/wild_cells.h"
#include "core/learn/wild_targets.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

// With this many validation rows, calibration needs no further fit.
constexpr int kEnoughValidationRows = 2000;

// Returns the table as it was, if that is different.
std::optional<Table> DropWildTargets(Table& table, const Options& options, Training& training) {
  if (table.target.is_category()) return std::nullopt;
  const std::vector<int> tame = RowsWithTameTargets(table, options.log_target);
  const int wild = table.rows() - Count(tame);
  if (wild == 0) return std::nullopt;
  training.notes.push_back(fmt::format(
      "left out {} of the rows used, because the target is far beyond all others and no input "
      "explains it",
      wild));
  return std::exchange(table, table.Subset(tame));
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

// Both of these set the model's rules and target.
LearnedRules LearnByDefault(const Problem& problem, const Table& table, const Hierarchy& hierarchy,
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
  model.rules = learned.rules;
  return learned;
}

// Returns the linear model to compare with.
Rule LearnAsPublished(const Problem& problem, const Options& options, Model& model) {
  model.target = problem.target;
  model.target.range = Range();
  model.rules = PublishedRules(problem, options);
  Options one_cluster = options;
  one_cluster.radius = kMaxMagnitude;
  return PublishedRules(problem, one_cluster).front();
}

// Every step that decides the answers of a default model, and none of those that describe it.
Model LearnAnswers(const Plan& plan, Table table) {
  Model model;
  model.task = plan.task;
  Training unused;
  DropWildTargets(table, plan.options, unused);
  const Problem problem = Prepare(plan, table, model);
  LearnByDefault(problem, table, SeedHierarchy(problem), plan.options, model, unused);
  return model;
}

// New rows will have wild targets as often as these did, so calibration takes all of them.
std::optional<HeldOut> HeldOutRows(const Plan& plan, const Table& table,
                                   const std::optional<Table>& with_wild, const Target& target,
                                   const Matrix& validation) {
  if (table.rows() < kLeastCalibratedRows) return std::nullopt;
  if (!with_wild && validation.rows() >= kEnoughValidationRows)
    return ValidatedRows(table, target, validation);
  return HoldOut(with_wild ? *with_wild : table,
                 [&](Table part) { return LearnAnswers(plan, std::move(part)); });
}

void FitByDefault(const Plan& plan, Table& table, Model& model) {
  const Options& options = plan.options;
  const std::optional<Table> with_wild = DropWildTargets(table, options, *model.training);
  const Problem problem = Prepare(plan, table, model);
  const Hierarchy hierarchy = SeedHierarchy(problem);
  const LearnedRules learned =
      LearnByDefault(problem, table, hierarchy, options, model, *model.training);
  model.novelty = LearnNovelty(model, table, problem.z, hierarchy);
  model.background = StandInRows(model, table, problem.z);
  Describe(model, table, problem.z, learned.linear);
  if (!IsType2(options.method)) return;
  LearnCalibratedType2(table, problem,
                       HeldOutRows(plan, table, with_wild, model.target, learned.validation),
                       options, model);
  DescribeType2(model, table, problem.z);
}

void FitAsPublished(const Plan& plan, Table& table, Model& model) {
  Problem problem = Prepare(plan, table, model);
  model.training->notes.emplace_back(
      "the published method holds no rows out, so there is no validation");
  if (IsType2(plan.options.method)) {
    LearnPublishedType2(problem, plan.options, model);
    DescribeType2(model, table, problem.z);
  } else {
    Describe(model, table, problem.z, LearnAsPublished(problem, plan.options, model));
  }
  model.novelty = LearnNovelty(model, table, problem.z, SeedHierarchy(problem));
  model.background = StandInRows(model, table, problem.z);
}

Model FitTable(const Plan& plan, Table table) {
  const Options& options = plan.options;
  Model model;
  model.task = plan.task;
  model.method = options.method;
  model.published = options.published;
  Training& training = model.training.emplace();
  training.options = options.given;
  training.rows_used = table.rows_used;
  training.ignored = table.ignored;
  const bool non_negative = plan.task == Task::kRegressor && Extent(table.target.values).low >= 0;
  if (model.has_clusters()) {
    LearnClusters(plan, table, model);
    model.background = StandInRows(model, table);
  } else if (options.published) {
    FitAsPublished(plan, table, model);
  } else {
    FitByDefault(plan, table, model);
  }
  if (model.type2) model.type2->non_negative = non_negative;
  return model;
}

Figures CrossValidateFit(const Plan& plan, const Table& table) {
  Plan linear = plan;
  linear.options.published = false;
  linear.options.rules = 1;
  const bool is_plain = !plan.options.published && !IsType2(plan.options.method);
  return CrossValidate(
      table, *plan.options.folds,
      [&](Table part) { return (is_plain ? LearnAnswers : FitTable)(plan, std::move(part)); },
      [&](Table part) { return LearnAnswers(linear, std::move(part)); });
}

}  // namespace

std::optional<Model> Fit(const Plan& plan, Sample& sample) {
  if (sample.rows_usable() == 0) return std::nullopt;
  Table table = MakeTable(plan, sample);
  std::vector<std::string> notes;
  if (plan.has_target()) notes = LeakNotes(table, plan.columns[plan.target_column()].name);
  if (plan.has_target() && !plan.options.published) {
    std::ranges::move(MaskWildCells(table), std::back_inserter(notes));
  }
  Figures cross_validation;
  if (plan.options.folds) {
    cross_validation = CrossValidateFit(plan, table);
    if (cross_validation.empty()) notes.emplace_back("one row is too few to cross-validate");
  }
  Model model = FitTable(plan, std::move(table));
  Training& training = model.training.value();
  training.rows_seen = sample.rows_usable() + sample.rows_skipped();
  training.rows_skipped = sample.rows_skipped();
  training.cross_validation = std::move(cross_validation);
  training.notes.insert(training.notes.begin(), notes.begin(), notes.end());
  return model;
}

}  // namespace granular
