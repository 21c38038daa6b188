#include "core/learn/describe.h"

#include <utility>

#include "core/fuzzy/inference.h"
#include "core/learn/portray.h"
#include "core/learn/problem.h"
#include "core/learn/quality.h"
#include "core/learn/slopes.h"
#include "core/model/format.h"

namespace granular {
namespace {

double ClampedShare(const Model& model, const Matrix& z) {
  const Target& target = model.target;
  if (target.has_labels() || target.range == Range()) return 0;
  const Matrix outputs = Outputs(model.rules, z, 0, z.rows());
  const auto is_clamped = [&](double output) {
    const double estimate = target.Decode(output);
    return (estimate == target.range.low || estimate == target.range.high) &&
           std::abs(target.Encode(estimate) - output) > 1e-9;
  };
  return static_cast<double>(std::ranges::count_if(outputs.flat(), is_clamped)) / z.rows();
}

}  // namespace

std::vector<int> SeriesWithTerms(const Model& model, const Table& table) {
  std::vector<double> sharpness(model.features.size());
  for (const Rule& rule : model.rules) {
    for (const Term& term : rule.terms) sharpness[term.feature] += 1 / term.sigma;
  }
  return SharpestSeries(model, table, sharpness);
}

void AttachPortraits(Model& model, std::vector<Portrait> portraits) {
  Description& description = model.description.value();
  description.portraits = SortForPrinting(model.rules, std::move(portraits));
  description.parameters = ParameterDigest(model);
}

void Describe(Model& model, const Table& table, const Matrix& z, const Rule& linear) {
  const Observed observed = Observe(table, z);
  Inference inference(model.rules, z.columns());
  const Matrix weights =
      ShareWeights(observed, Count(model.rules),
                   [&](std::span<const double> row) { return inference.Fire(row); });
  Portraits drawn = Portray(model, observed.table, weights, SeriesWithTerms(model, table));
  // A single rule prints its own line.
  for (int r = 0; r < Count(model.rules) && model.rules.size() > 1; ++r) {
    drawn.by_rule[r].slopes =
        LargestSlopes(model, observed.z, weights, r, drawn.by_rule[r], inference);
  }

  const int rows = observed.z.rows();
  Description& description = model.description.emplace();
  description.fidelity = CompareWithLinear(model.target, observed.table, 0,
                                           Outputs(model.rules, observed.z, 0, rows, true),
                                           Outputs({&linear, 1}, observed.z, 0, rows));
  description.fidelity["rows_matching"] = drawn.rows_matching;
  if (const double clamped = ClampedShare(model, observed.z); clamped > 0) {
    description.fidelity["rows_clamped"] = clamped;
  }
  AttachPortraits(model, std::move(drawn.by_rule));
}

}  // namespace granular
