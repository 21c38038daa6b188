#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/grid.h"
#include "core/table/column.h"

namespace granular {

// What a classifier's outputs are: log-odds (one output for two labels), or the least-squares
// scores of the published method (one for each label).
enum class Link { kLogit, kScore };

inline std::span<const std::string_view> NamesOf(Link /*link*/) {
  static constexpr std::array<std::string_view, 2> kNames = {"logit", "score"};
  return kNames;
}

// The column that a model predicts, and how the rules' outputs become its values.
struct Target : Column {
  std::vector<std::string> labels;
  Link link = Link::kLogit;

  Scaling scaling;
  std::optional<double> log_shift;  // if set, the rules predict ln(value + log_shift)
  Range range;                      // estimates are clamped to this

  bool has_labels() const { return kind == ColumnKind::kCategory; }
  int outputs() const { return Count(labels) > 2 || link == Link::kScore ? Count(labels) : 1; }

  double Encode(double value) const;
  double Decode(double output) const;

  // Sets one probability for each label.
  void Probabilities(std::span<const double> outputs, std::span<double> probabilities) const;

  // An error if there is no such label.
  int FindLabel(std::string_view label) const;
};

void Transfer(Archive& archive, Target& target);

}  // namespace granular
