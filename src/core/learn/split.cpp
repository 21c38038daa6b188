#include "core/learn/split.h"

#include "core/base/cancel.h"
#include "core/fuzzy/inference.h"

namespace granular {
namespace {

constexpr int kJudgedRows = 16384;
constexpr int kEdgeRows = 2048;
constexpr double kLeastShare = 0.03;
constexpr int kRowsPerBin = 32;
constexpr int kMostBins = 256;
// As if each stretch had this many more rows with no error, which keeps single rows from winning.
constexpr float kDamping = 3;

// The first and second derivative of the loss by one output, summed over rows.
struct Pull {
  float slope = 0;
  float curvature = 0;

  Pull operator+(Pull other) const { return {slope + other.slope, curvature + other.curvature}; }
  Pull operator-(Pull other) const { return {slope - other.slope, curvature - other.curvature}; }
};

struct Split {
  int rule = 0;
  int feature = 0;
  Range stretch;
  double gain = 0;
};

// Between values that cut the feature into about equally full bins.
std::vector<double> EdgesOf(const Matrix& z, int feature, int rows, int bins) {
  std::vector<double> values(std::min(rows, kEdgeRows));
  for (int i = 0; i < Count(values); ++i) values[i] = z[i][feature];
  values = Sorted(values);
  std::vector<double> edges = {values.front()};
  for (int i = 1, last = 0; i < Count(values); ++i) {
    if (values[i] == values[i - 1] || i * bins / Count(values) == last * bins / Count(values))
      continue;
    edges.push_back((values[i - 1] + values[i]) / 2);
    last = i;
  }
  edges.push_back(values.back());
  // An end value is the middle of its bin, so that a bin of one value has a width.
  if (edges.size() > 2) {
    edges.front() -= *std::ranges::upper_bound(values, edges.front()) / 2 - edges.front() / 2;
    edges.back() += edges.back() / 2 - *(std::ranges::lower_bound(values, edges.back()) - 1) / 2;
  }
  return edges;
}

void SetPulls(const Problem& problem, int row, std::span<const double> outputs,
              std::span<double> probabilities, std::span<Pull> pulls) {
  const double weight = problem.weights[row];
  if (!problem.target.has_labels()) {
    pulls[0] = {static_cast<float>(weight * (problem.y[row] - outputs[0])),
                static_cast<float>(weight)};
    return;
  }
  problem.target.Probabilities(outputs, probabilities);
  for (int k = 0, label = Count(probabilities) - Count(pulls); k < Count(pulls); ++k, ++label) {
    const double p = probabilities[label];
    pulls[k] = {static_cast<float>(weight * ((label == problem.y[row] ? 1 : 0) - p)),
                static_cast<float>(weight * p * (1 - p))};
  }
}

// `sums` has a row of running sums for each edge, and a column for each output.
void FindStretch(std::span<const Pull> sums, std::span<const double> edges, int outputs,
                 Split& best) {
  const int bins = Count(edges) - 1;
  for (int length = 1; length < bins; length += (length + 2) / 3) {
    for (int first = 0; first + length <= bins; ++first) {
      float gain = 0;
      for (int k = 0; k < outputs; ++k) {
        const Pull inside = sums[(first + length) * outputs + k] - sums[first * outputs + k];
        const Pull outside = sums[bins * outputs + k] - inside;
        gain += inside.slope * inside.slope / (inside.curvature + kDamping) +
                outside.slope * outside.slope / (outside.curvature + kDamping);
      }
      if (gain <= best.gain) continue;
      best.gain = gain;
      best.stretch = {edges[first], edges[first + length]};
    }
  }
}

}  // namespace

Splitter::Splitter(const Problem& problem, int rows)
    : problem_(problem),
      bins_(std::clamp(rows / kRowsPerBin, 8, kMostBins)),
      row_bins_(std::min(rows, kJudgedRows), problem.features()) {
  for (int j = 0; j < problem.features(); ++j) {
    PollCancel();
    const std::vector<double>& edges = edges_.emplace_back(EdgesOf(problem.z, j, rows, bins_));
    for (int i = 0; i < row_bins_.rows(); ++i) {
      const double z = problem.z[i][j];
      int bin = 0;
      for (int step = kMostBins / 2; step > 0; step /= 2) {
        bin += bin + step < Count(edges) - 1 && edges[bin + step] <= z ? step : 0;
      }
      row_bins_[i][j] = static_cast<uint8_t>(bin);
    }
  }
}

Draft Splitter::Grow(const Draft& draft, int count) const {
  const auto [rules, features, outputs] = draft.layout();
  Inference inference(draft.ToRules(), features);
  Grid<float> shares(rules, row_bins_.rows());
  Grid<Pull> pulls(row_bins_.rows(), outputs);
  std::vector<double> probabilities(problem_.target.labels.size());
  for (int i = 0; i < row_bins_.rows(); ++i) {
    PollCancel();
    SetPulls(problem_, i, inference.Infer(problem_.z[i]), probabilities, pulls[i]);
    for (int r = 0; r < rules; ++r) shares[r][i] = static_cast<float>(inference.shares()[r]);
  }

  std::vector<Split> splits;
  for (int r = 0; r < rules; ++r) {
    Grid<Pull> sums(features, (bins_ + 1) * outputs);
    for (int i = 0; i < row_bins_.rows(); ++i) {
      const float share = shares[r][i];
      if (share < kLeastShare) continue;
      PollCancel();
      for (int j = 0; j < features; ++j) {
        Pull* sum = &sums[j][(row_bins_[i][j] + 1) * outputs];
        for (const Pull pull : pulls[i]) {
          *sum = *sum + Pull{share * pull.slope, share * pull.curvature};
          ++sum;
        }
      }
    }
    for (int j = 0; j < features; ++j) {
      PollCancel();
      for (int at = outputs; at < sums.columns(); ++at)
        sums[j][at] = sums[j][at] + sums[j][at - outputs];
      FindStretch(sums[j], edges_[j], outputs, splits.emplace_back(Split{r, j, {}, 0}));
    }
  }

  std::vector<int> parents = Indices(rules);
  std::vector<Split> chosen;
  while (Count(parents) < count) {
    Split& best = *std::ranges::max_element(splits, {}, &Split::gain);
    if (!(best.gain > 0)) break;
    chosen.push_back(best);
    parents.push_back(best.rule);
    best.gain = 0;
    // The rule's other splits partly find the same errors.
    for (Split& other : std::span(splits).subspan(best.rule * features, features))
      other.gain *= 0.4;
  }
  Draft grown = draft.Select(parents);
  for (int i = 0; i < Count(chosen); ++i)
    grown.Narrow(rules + i, chosen[i].feature, chosen[i].stretch);
  return grown;
}

}  // namespace granular
