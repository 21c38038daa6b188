#include "core/model/response.h"

#include "core/base/cancel.h"
#include "core/fuzzy/memberships.h"
#include "core/fuzzy/type2_inference.h"

namespace granular {
namespace {

// Exact however sure the model is, which ln(p / (1 - p)) would not be.
double LogOdds(std::span<const double> outputs, int label) {
  if (outputs.size() == 1) return label == 1 ? outputs[0] : -outputs[0];
  double top = -kInfinity;
  for (int k = 0; k < Count(outputs); ++k) top = k == label ? top : std::max(top, outputs[k]);
  double others = 0;
  for (int k = 0; k < Count(outputs); ++k) others += k == label ? 0 : std::exp(outputs[k] - top);
  return outputs[label] - top - std::log(others);
}

// Type-1 rules: a move changes one term and one slope of each.
class RuleResponse final : public Response {
 public:
  RuleResponse(const Model& model, const Matrix& background)
      : target_(model.target),
        outputs_(model.outputs()),
        rules_{{Count(model.rules), background.columns()},
               {Count(model.rules), background.columns()},
               {Count(model.rules), background.columns() * outputs_},
               std::vector<uint8_t>(background.columns())},
        at_zero_{{Count(model.rules), 1, -kLargest},
                 {Count(model.rules), outputs_},
                 {Count(model.rules), 1}},
        now_(at_zero_),
        walked_(std::max(background.columns(), 1), outputs_),
        probabilities_(target_.labels.size()) {
    for (int r = 0; r < Count(model.rules); ++r) SetRule(r, model.rules[r]);
    for (int i = 0; i < background.rows(); ++i) {
      OutputsAt({background[i], background[i]});
      starts_.push_back(now_);
    }
  }

  double ValueAt(const Point& point, int outcome) override {
    return ValueOf(OutputsAt(point), outcome);
  }

  int Likeliest(const Point& point) override {
    if (!target_.has_labels()) return 0;
    target_.Probabilities(OutputsAt(point), probabilities_);
    return ArgMax(probabilities_);
  }

  void Walk(int row, std::span<const Stride> strides, int outcome,
            std::span<double> values) override {
    now_.logs = starts_[row].logs;
    now_.values = starts_[row].values;
    WalkRules(rules_, strides, now_, walked_.data());
    for (int i = 0; i < Count(strides); ++i) values[i] = ValueOf(walked_[i], outcome);
  }

  bool gives_probability() const override {
    return target_.has_labels() && (target_.link == Link::kScore || target_.labels.size() == 1);
  }

 private:
  void SetRule(int r, const Rule& rule) {
    at_zero_.logs(r) = rule.log_weight;
    for (const Term& term : rule.terms) {
      rules_.centers(r, term.feature) = term.center;
      rules_.sharpness(r, term.feature) = 1 / term.sigma;
      rules_.has_terms[term.feature] = 1;
    }
    for (int k = 0; k < outputs_; ++k) {
      const Line& line = rule.lines[k];
      at_zero_.values(r, k) = line.intercept;
      for (int j = 0; j < Count(line.slopes); ++j) {
        rules_.slopes(r, j * outputs_ + k) = line.slopes[j];
      }
    }
  }

  // The firings are those that `predict` finds, and the lines come there in one stride from zero.
  std::span<const double> OutputsAt(const Point& point) {
    LogFirings(rules_.centers, rules_.sharpness, at_zero_.logs, point.for_conditions.data(),
               now_.logs);
    now_.values = at_zero_.values;
    moves_.clear();
    for (int j = 0; j < Count(point.for_lines); ++j)
      moves_.push_back({j, 0, 0, point.for_lines[j]});
    WalkRules(rules_, std::array{Stride(moves_)}, now_, walked_.data());
    return walked_[0];
  }

  double ValueOf(std::span<const double> outputs, int outcome) {
    if (!target_.has_labels()) return target_.Decode(outputs[0]);
    if (!gives_probability()) return LogOdds(outputs, outcome);
    target_.Probabilities(outputs, probabilities_);
    return probabilities_[outcome];
  }

  const Target& target_;
  int outputs_;
  WalkedRules rules_;
  WalkState at_zero_;  // log weights and intercepts
  WalkState now_;
  std::vector<WalkState> starts_;
  std::vector<Move> moves_;
  Matrix walked_;  // the outputs after each stride
  std::vector<double> probabilities_;
};

// Asks the whole model again after every stride.
class PlainResponse : public Response {
 public:
  explicit PlainResponse(const Matrix& background) : background_(background) {}

  void Walk(int row, std::span<const Stride> strides, int outcome, std::span<double> values) final {
    for_conditions_.assign(background_[row].begin(), background_[row].end());
    for_lines_ = for_conditions_;
    for (int i = 0; i < Count(strides); ++i) {
      PollCancel();
      for (const Move& move : strides[i]) {
        for_conditions_[move.feature] = move.for_conditions;
        for_lines_[move.feature] = move.for_lines;
      }
      values[i] = ValueAt({for_conditions_, for_lines_}, outcome);
    }
  }

  double ValueAt(const Point& point, int outcome) final { return Answers(point)[outcome]; }
  int Likeliest(const Point& point) final { return ArgMax(Answers(point)); }

 private:
  // The estimate, or a probability for each outcome.
  virtual std::span<const double> Answers(const Point& point) = 0;

  const Matrix& background_;
  std::vector<double> for_conditions_;
  std::vector<double> for_lines_;
};

class ClusterResponse final : public PlainResponse {
 public:
  ClusterResponse(const Model& model, const Matrix& background)
      : PlainResponse(background),
        memberships_(model.rules, Count(model.features), model.fuzzifier) {}

  bool gives_probability() const override { return true; }

 private:
  std::span<const double> Answers(const Point& point) override {
    return memberships_.Of(point.for_conditions);
  }

  Memberships memberships_;
};

// Type-2 rules that give the answer themselves.
class Type2Response final : public PlainResponse {
 public:
  Type2Response(const Model& model, const Matrix& background)
      : PlainResponse(background),
        model_(model),
        inference_(model.type2->base),
        answers_(std::max(Count(model.target.labels), 1)) {}

  bool gives_probability() const override { return model_.target.has_labels(); }

 private:
  std::span<const double> Answers(const Point& point) override {
    const Type2& type2 = *model_.type2;
    inference_.Fire(point.for_conditions);
    if (!model_.target.has_labels()) {
      answers_[0] = std::max(model_.target.Decode(inference_.Output(point.for_lines).Middle()),
                             type2.non_negative ? 0 : -kLargest);
      return answers_;
    }
    std::ranges::fill(answers_, 0);
    const std::span<const double> shares = inference_.Shares();
    for (int r = 0; r < Count(shares); ++r) answers_[*type2.base.rules[r].label] += shares[r];
    return answers_;
  }

  const Model& model_;
  Type2Inference inference_;
  std::vector<double> answers_;
};

}  // namespace

double StrideCost(const Model& model) {
  const double rules = RoundUp(Count(model.rules), kLaneStep);
  const double features = Count(model.features) + 4;
  if (model.has_clusters()) return 2 * rules * features;
  if (!model.rules.empty()) return (rules + kLaneStep) * (2 * model.outputs() + 4);
  const bool is_general = model.type2->base.secondary != Secondary::kNone;
  return (is_general ? 50 : 10) * features * model.type2_rules();
}

std::unique_ptr<Response> ResponseOf(const Model& model, const Matrix& background) {
  if (model.has_clusters()) return std::make_unique<ClusterResponse>(model, background);
  if (model.rules.empty()) return std::make_unique<Type2Response>(model, background);
  return std::make_unique<RuleResponse>(model, background);
}

}  // namespace granular
