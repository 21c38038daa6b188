#include "core/learn/slopes.h"

#include "core/base/cancel.h"
#include "core/base/lists.h"
#include "core/learn/problem.h"

// An input's effect is measured by giving each of a rule's rows the value of another of its rows.
// That stays on values that occur, and serves numbers and categories alike.
namespace granular {
namespace {

constexpr int kLeastDrawnRows = 48;
constexpr int kMostDrawnRows = 128;
constexpr int kMostTried = 6;
constexpr int kMostSlopes = 2;
// One standard deviation of the input has to move the answer by this much: a share of the width of
// the outcome, or log-odds.
constexpr double kLeastEffect = 0.04;
constexpr double kLeastLogOdds = 0.4;
constexpr double kLeastRivalShare = 0.1;

// The features that the rule's own lines and terms make likeliest to matter.
std::vector<int> Suspects(const Rule& rule, std::span<const double> deviations) {
  std::vector<double> hints(deviations.size());
  for (const Term& term : rule.terms) hints[term.feature] = 0.1 / term.sigma;
  for (int j = 0; j < Count(hints); ++j) {
    for (const Line& line : rule.lines) hints[j] += std::abs(line.slope(j));
    hints[j] *= deviations[j];
  }
  std::vector<int> order = OrderBy(Count(hints), [&](int j) { return -hints[j]; });
  std::erase_if(order, [&](int j) { return hints[j] < 1e-9; });
  order.resize(std::min(Count(order), kMostTried));
  return order;
}

// The least-squares slope of the changes in the answer on those in one feature.
template <class Answer>
double SwapSlope(const Model& model, const Matrix& rows, std::span<const double> answers,
                 int feature, Answer answer) {
  // All features of one input change together.
  std::vector<int> siblings = Indices(rows.columns());
  std::erase_if(siblings, [&](int j) {
    return model.features[j].input != model.features[feature].input ||
           model.features[j].element != model.features[feature].element;
  });
  WeightedMean slope;
  std::vector<double> z;
  for (int i = 0; i < rows.rows(); ++i) {
    PollCancel();
    const std::span<const double> other = rows[(i + rows.rows() / 2) % rows.rows()];
    const double step = other[feature] - rows[i][feature];
    if (step == 0) continue;
    z.assign(rows[i].begin(), rows[i].end());
    for (const int j : siblings) z[j] = other[j];
    slope.Add((answer(z) - answers[i]) / step, Square(step));
  }
  return slope.value();
}

}  // namespace

std::vector<Slope> LargestSlopes(const Model& model, const Matrix& z, const Matrix& weights,
                                 int rule, const Portrait& portrait, Inference& inference) {
  const Target& target = model.target;
  const std::vector<int> labels = portrait.LabelsByShare();
  if (target.has_labels() && (target.link != Link::kLogit || labels.size() < 2 ||
                              portrait.label_shares[labels[1]] < kLeastRivalShare)) {
    return {};
  }
  // Answers are in this unit of the target, in which their differences cannot overflow.
  const double unit = target.has_labels() ? 1 : UnitScaling(portrait.range).scale;
  const auto rivals = target.has_labels() ? portrait.Rivals() : std::pair(0, 0);
  const auto answer = [&](std::span<const double> row) {
    const std::span<const double> outputs = inference.Infer(row);
    if (!target.has_labels()) return Scaling{portrait.mean, unit}.Apply(target.Decode(outputs[0]));
    return outputs.size() == 1 ? outputs[0] : outputs[rivals.first] - outputs[rivals.second];
  };
  // More draws than this would only repeat the rule's rows.
  const auto own_rows = static_cast<int>(portrait.support * z.rows());
  const int draws = std::clamp(2 * own_rows, kLeastDrawnRows, kMostDrawnRows);
  const Matrix rows = z.Rows(DrawByWeight(ColumnOf(weights, rule), draws));
  std::vector<double> answers(rows.rows());
  for (int i = 0; i < rows.rows(); ++i) answers[i] = answer(rows[i]);
  std::vector<double> deviations = ColumnVariances(rows);
  for (double& deviation : deviations) deviation = std::sqrt(deviation);

  std::vector<Slope> measured;
  std::vector<double> effects;
  for (const int j : Suspects(model.rules[rule], deviations)) {
    const double slope = SwapSlope(model, rows, answers, j, answer);
    const double value = slope * (unit / model.features[j].scaling.scale);
    const double effect = std::abs(slope) * deviations[j];
    if (!std::isfinite(value) ||
        effect < (target.has_labels() ? kLeastLogOdds : 2 * kLeastEffect)) {
      continue;
    }
    measured.push_back({j, value});
    effects.push_back(effect);
  }
  std::vector<Slope> slopes;
  for (const int i : OrderBy(Count(effects), [&](int each) { return -effects[each]; })) {
    const auto is_same_input = [&](const Slope& other) {
      return model.NameOf(model.features[other.feature]) ==
             model.NameOf(model.features[measured[i].feature]);
    };
    if (Count(slopes) < kMostSlopes && std::ranges::none_of(slopes, is_same_input)) {
      slopes.push_back(measured[i]);
    }
  }
  return slopes;
}

}  // namespace granular
