#include "core/learn/describe_type2.h"

#include "core/base/cancel.h"
#include "core/learn/portray.h"
#include "core/learn/problem.h"
#include "core/model/format.h"
#include "core/model/type2_predictor.h"

namespace granular {
namespace {

// A rule's own widths are scaled by the trend and blended with its neighbours', so the text gives
// the mean of what its rows really get.
void ObserveOffsets(const Model& model, const Matrix& z, const Matrix& weights,
                    std::span<Portrait> portraits) {
  const Matrix outputs = Outputs(model.rules, z, 0, z.rows());
  Type2Inference inference(model.type2->base);
  std::vector<WeightedMean> lows(portraits.size());
  std::vector<WeightedMean> highs(portraits.size());
  for (int i = 0; i < z.rows(); ++i) {
    PollCancel();
    const double estimate = ScaledValue(model.target, model.target.Decode(outputs[i][0]));
    const Range offsets = model.type2->widths.Offsets(inference, z[i], estimate, 0);
    for (int r = 0; r < Count(portraits); ++r) {
      lows[r].Add(offsets.low, weights[i][r]);
      highs[r].Add(offsets.high, weights[i][r]);
    }
  }
  for (int r = 0; r < Count(portraits); ++r) {
    portraits[r].mean = 0;
    portraits[r].range = {lows[r].value(), highs[r].value()};
  }
}

}  // namespace

void DescribeType2(Model& model, const Table& table, const Matrix& z) {
  std::vector<Type2Rule>& rules = model.type2->base.rules;
  Description& description = model.description ? *model.description : model.description.emplace();
  if (!rules.empty()) {
    const Observed observed = Observe(table, z);
    Type2Inference inference(model.type2->base);
    const Matrix weights = ShareWeights(observed, Count(rules), [&](std::span<const double> row) {
      inference.Fire(row);
      return inference.Shares();
    });
    std::vector<double> sharpness(model.features.size());
    for (const Type2Rule& rule : rules) {
      for (const Type2Term& term : rule.terms) sharpness[term.feature] += 1 / term.sigma.high;
    }
    Portraits drawn =
        Portray(model, observed.table, weights, SharpestSeries(model, table, sharpness));
    if (model.has_widths()) ObserveOffsets(model, observed.z, weights, drawn.by_rule);
    if (model.rules.empty()) description.fidelity["rows_matching"] = drawn.rows_matching;
    description.type2_portraits = SortForPrinting(rules, std::move(drawn.by_rule));
  }
  description.parameters = ParameterDigest(model);
}

}  // namespace granular
