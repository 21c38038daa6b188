#include "core/learn/clusters.h"

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/cluster/prototypes.h"
#include "core/cluster/shapes.h"
#include "core/fuzzy/memberships.h"
#include "core/learn/cluster_features.h"
#include "core/learn/cluster_grain.h"
#include "core/learn/cluster_rows.h"
#include "core/learn/describe_clusters.h"
#include "core/learn/novelty.h"
#include "core/learn/problem.h"
#include "core/table/encoder.h"

namespace granular {
namespace {

constexpr int kShapeRows = 2048;
constexpr int kSubtractiveRows = 4096;
constexpr int kObservedRows = 8192;

int WorkingRows(const Options& options) {
  if (options.published) return kMaxPublishedRows;
  if (options.method == Method::kSubtractive) return kSubtractiveRows;
  return options.method == Method::kFcm ? kObservedRows : kShapeRows;
}

std::vector<Rule> DefaultRules(const Model& model, const Table& table, const Options& options) {
  const Table drawn = WithoutCopies(DrawRows(table, kShapeRows, options.clusters.value_or(0)));
  const auto find = [&](bool keep_wild) {
    const WeightedRows rows = PrepareRows(model, drawn, keep_wild);
    return FindShapes(rows, MeasureGrain(model.features, rows.z, options.seed), options.clusters);
  };
  std::vector<Rule> rules = find(false);
  return Count(ClusterIds(rules)) < options.clusters.value_or(0) ? find(true) : rules;
}

std::vector<Rule> PublishedGranules(const WeightedRows& rows, const Options& options) {
  const Bodies bodies = PublishedGravity(rows.z, options.radius, options.delta);
  const int most = AffordableRules(rows.features(), 0);
  if (bodies.count() > most) {
    throw Error(Fault::kOverLimit,
                fmt::format(R"(option "radius" of {} gives {} clusters, and the limit is {})",
                            options.radius, bodies.count(), most),
                R"(Raise the option "radius", or leave out "published".)");
  }
  return GravityGranules(rows.z, bodies, options.radius);
}

// Sets the model's rules, and its fuzzifier if the method has one.
void LearnRules(const Table& table, const Options& options, Model& model) {
  if (model.features.empty()) {
    model.rules.emplace_back().cluster = 1;
    return;
  }
  if (options.method == Method::kFggca && !options.published) {
    model.rules = DefaultRules(model, table, options);
    return;
  }
  const WeightedRows rows = PrepareRows(
      model, DrawRows(table, WorkingRows(options), options.clusters.value_or(0)), false);
  if (options.method == Method::kFggca) {
    model.rules = PublishedGranules(rows, options);
    model.fuzzifier = 2;
  } else if (options.method == Method::kSubtractive) {
    // The radius is a share of the range, which the published scaling makes 2.
    model.rules =
        SubtractiveGranules(rows, options.radius * (options.published ? 2 : 1), options.clusters);
  } else {
    const int count = options.clusters ? *options.clusters
                                       : Count(ClusterIds(DefaultRules(model, table, options)));
    model.rules = FuzzyCMeansGranules(rows, count, options.fuzzifier, options.seed);
    model.fuzzifier = options.fuzzifier;
  }
}

// A method may leave a term wider than its whole column, where no row could then look odd.
Model WithNarrowTerms(Model model, const Matrix& z) {
  for (int j = 0; j < z.columns(); ++j) {
    PollCancel();

    const double widest = std::max(StandardScaling(ColumnOf(z, j)).scale, 1 / kMaxMagnitude);
    for (Rule& rule : model.rules) rule.terms[j].sigma = std::min(rule.terms[j].sigma, widest);
  }
  return model;
}

void RequireCount(const Model& model, const Table& observed, int wanted) {
  const int found = Count(ClusterIds(model.rules));
  if (found == wanted) return;
  const char* hint = "Ask for fewer clusters, or leave the option out.";
  if (const int distinct = CountDistinctRows(observed); distinct < wanted) {
    throw Error(
        Fault::kBadArgument,
        fmt::format(
            R"(option "clusters" asks for {} clusters, but the number of distinct rows is {})",
            wanted, distinct),
        hint);
  }
  throw Error(
      Fault::kBadArgument,
      fmt::format(
          R"(option "clusters" asks for {} clusters, but method {} can tell only {} apart in these rows)",
          wanted, NamesOf(model.method)[static_cast<int>(model.method)], found),
      hint);
}

}  // namespace

void LearnClusters(const Plan& plan, Table& table, Model& model) {
  const Options& options = plan.options;
  model.features = LearnClusterFeatures(plan, table);
  model.inputs = table.inputs;
  LearnRules(table, options, model);

  const int working = WorkingRows(options);
  const Table observed =
      DrawRows(table, std::max(kObservedRows, working), options.clusters.value_or(0));
  const Matrix z = Encoder(model.inputs, model.features).EncodeTableWithGaps(observed);
  DescribeClusters(model, observed, z);
  if (options.clusters) RequireCount(model, observed, *options.clusters);
  model.novelty = LearnClusterNovelty(WithNarrowTerms(model, z), observed, z);

  Training& training = model.training.value();
  training.ignored = table.ignored;
  if (table.rows() > working) {
    training.notes.push_back(
        fmt::format("the clusters were found among {} of the rows used, and described from {}",
                    working, observed.rows()));
  }
}

}  // namespace granular
