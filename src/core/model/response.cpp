#include "core/model/response.h"

#include <utility>

#include "core/fuzzy/memberships.h"
#include "core/fuzzy/type2_inference.h"
#include "core/kernels/moves.h"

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
  explicit RuleResponse(const Model& model)
      : target_(model.target),
        centers_(Count(model.rules), Count(model.features)),
        sharpness_(centers_),
        slopes_(centers_.items(), Count(model.features) * model.outputs()),
        has_terms_(model.features.size()),
        at_zero_{{centers_.items(), 1, -kLargest}, {centers_.items(), model.outputs()}},
        start_(at_zero_),
        now_(at_zero_),
        shares_(centers_.items(), 1),
        outputs_(model.outputs()),
        probabilities_(target_.labels.size()) {
    const int outputs = model.outputs();
    for (int r = 0; r < Count(model.rules); ++r) {
      const Rule& rule = model.rules[r];
      at_zero_.logs(r) = rule.log_weight;
      for (const Term& term : rule.terms) {
        centers_(r, term.feature) = term.center;
        sharpness_(r, term.feature) = 1 / term.sigma;
        has_terms_[term.feature] = model.rules.size() > 1;
      }
      for (int k = 0; k < outputs; ++k) {
        const Line& line = rule.lines[k];
        at_zero_.values(r, k) = line.intercept;
        for (int j = 0; j < Count(line.slopes); ++j) slopes_(r, j * outputs + k) = line.slopes[j];
      }
    }
  }

  void Start(std::span<const double> background_row) override {
    from_ = background_row;
    Place({from_, from_});
    start_ = now_;
  }

  void Restart() override {
    now_ = start_;
    are_shares_stale_ = true;
  }

  void Move(int feature, const Point& to) override {
    MoveLineValues(slopes_, feature, to.for_lines[feature] - from_[feature], now_.values);
    if (!has_terms_[feature]) return;
    MoveLogFirings(centers_, sharpness_, feature, from_[feature], to.for_conditions[feature],
                   now_.logs);
    are_shares_stale_ = true;
  }

  double Value(int outcome) override {
    Blend();
    if (!target_.has_labels()) return target_.Decode(outputs_[0]);
    if (!gives_probability()) return LogOdds(outputs_, outcome);
    target_.Probabilities(outputs_, probabilities_);
    return probabilities_[outcome];
  }

  double ValueAt(const Point& point, int outcome) override {
    Place(point);
    return Value(outcome);
  }

  int Likeliest(const Point& point) override {
    if (!target_.has_labels()) return 0;
    Place(point);
    Blend();
    target_.Probabilities(outputs_, probabilities_);
    return ArgMax(probabilities_);
  }

  bool gives_probability() const override {
    return target_.has_labels() && (target_.link == Link::kScore || target_.labels.size() == 1);
  }

  double step_cost() const override {
    return static_cast<double>(shares_.stride()) * (2 * Count(outputs_) + 8);
  }

 private:
  struct State {
    Panel logs;
    Panel values;  // of each rule's line for each output
  };

  void Place(const Point& point) {
    LogFirings(centers_, sharpness_, at_zero_.logs, point.for_conditions.data(), now_.logs);
    now_.values = at_zero_.values;
    for (int j = 0; j < Count(point.for_lines); ++j) {
      MoveLineValues(slopes_, j, point.for_lines[j], now_.values);
    }
    are_shares_stale_ = true;
  }

  void Blend() {
    if (std::exchange(are_shares_stale_, false)) {
      shares_ = now_.logs;
      SharesFromLogs(shares_);
    }
    BlendValues(shares_, now_.values, outputs_.data());
  }

  const Target& target_;
  Panel centers_;
  Panel sharpness_;
  Panel slopes_;
  std::vector<bool> has_terms_;
  State at_zero_;  // log weights and intercepts
  State start_;
  State now_;
  std::span<const double> from_;
  Panel shares_;
  bool are_shares_stale_ = true;
  std::vector<double> outputs_;
  std::vector<double> probabilities_;
};

// Asks the whole model again after every move.
class PlainResponse : public Response {
 public:
  void Start(std::span<const double> background_row) final {
    from_ = background_row;
    Restart();
  }

  void Restart() final {
    for_conditions_.assign(from_.begin(), from_.end());
    for_lines_ = for_conditions_;
  }

  void Move(int feature, const Point& to) final {
    for_conditions_[feature] = to.for_conditions[feature];
    for_lines_[feature] = to.for_lines[feature];
  }

  double Value(int outcome) final { return ValueAt({for_conditions_, for_lines_}, outcome); }
  double ValueAt(const Point& point, int outcome) final { return Answers(point)[outcome]; }
  int Likeliest(const Point& point) final { return ArgMax(Answers(point)); }

 private:
  // The estimate, or a probability for each outcome.
  virtual std::span<const double> Answers(const Point& point) = 0;

  std::span<const double> from_;
  std::vector<double> for_conditions_;
  std::vector<double> for_lines_;
};

class ClusterResponse final : public PlainResponse {
 public:
  explicit ClusterResponse(const Model& model)
      : model_(model), memberships_(model.rules, Count(model.features), model.fuzzifier) {}

  bool gives_probability() const override { return true; }
  double step_cost() const override {
    return 2.0 * RoundUp(Count(model_.rules), kLaneStep) * (Count(model_.features) + 4);
  }

 private:
  std::span<const double> Answers(const Point& point) override {
    return memberships_.Of(point.for_conditions);
  }

  const Model& model_;
  Memberships memberships_;
};

// Type-2 rules that give the answer themselves.
class Type2Response final : public PlainResponse {
 public:
  explicit Type2Response(const Model& model)
      : model_(model),
        inference_(model.type2->base),
        answers_(std::max(Count(model.target.labels), 1)) {}

  bool gives_probability() const override { return model_.target.has_labels(); }
  double step_cost() const override {
    return 10.0 * model_.type2_rules() * Count(inference_.planes()) * (Count(model_.features) + 4);
  }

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

std::unique_ptr<Response> ResponseOf(const Model& model) {
  if (model.has_clusters()) return std::make_unique<ClusterResponse>(model);
  if (model.rules.empty()) return std::make_unique<Type2Response>(model);
  return std::make_unique<RuleResponse>(model);
}

}  // namespace granular
