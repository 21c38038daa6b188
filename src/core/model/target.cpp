#include "core/model/target.h"

#include <cmath>

#include "core/base/archive.h"
#include "core/base/limits.h"
#include "core/base/spelling.h"

namespace granular {

double Target::Encode(double value) const {
  return scaling.Apply(log_shift ? std::log(ClampFinite(value + *log_shift)) : value);
}

double Target::Decode(double output) const {
  const double value = scaling.Undo(output);
  return range.Clamp(log_shift ? std::exp(value) - *log_shift : value);
}

void Target::Probabilities(std::span<const double> outputs, std::span<double> probabilities) const {
  if (link == Link::kScore) {
    // Scores sum to about 1, but stray below 0. Where none is positive, the largest still wins.
    double total = 0;
    for (size_t k = 0; k < outputs.size(); ++k)
      total += probabilities[k] = std::max(outputs[k], 0.0);
    if (total == 0) total = probabilities[ArgMax(outputs)] = 1;
    for (double& probability : probabilities) probability /= total;
    return;
  }
  probabilities.front() = 0;
  std::ranges::copy(outputs, probabilities.last(outputs.size()).begin());
  Softmax(probabilities);
}

int Target::FindLabel(std::string_view label) const {
  const auto found = std::ranges::find(labels, label);
  if (found == labels.end()) {
    throw Error(Fault::kBadArgument,
                fmt::format("target {} has no label {}", Quoted(name), Quoted(label)),
                SpellingHint(label, labels));
  }
  return static_cast<int>(found - labels.begin());
}

void Transfer(Archive& archive, Target& target) {
  Transfer(archive, static_cast<Column&>(target));
  archive.Require(target.kind != ColumnKind::kArray, "kind", "must be number or category");
  if (target.has_labels()) {
    archive.Field("labels", target.labels);
    archive.Require(!target.labels.empty() && Count(target.labels) <= kMaxLabels, "labels",
                    fmt::format("must have 1 to {} entries", kMaxLabels));
    archive.RequireDistinct("labels", target.labels);
    archive.Optional("link", target.link, Link::kLogit);
    return;
  }
  TransferScaling(archive, target.scaling);
  archive.Field("log_shift", target.log_shift);
  archive.Optional("range", target.range);
}

}  // namespace granular
