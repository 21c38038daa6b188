#include "core/export/fll.h"

#include <charconv>

#include "core/export/sugeno.h"

namespace granular {
namespace {

// fuzzylite drops a rule that fires with less than 1e-6. A factor that all weights share moves that
// limit out of the way, and cancels in the weighted average.
constexpr double kLogWeightFactor = 500;

// In a formula, a minus sign is always a subtraction, even in an exponent.
std::string Operand(double value) {
  std::array<char, 400> digits{};
  char* end =
      std::to_chars(digits.begin(), digits.end(), std::abs(value), std::chars_format::fixed).ptr;
  return (value < 0 ? "~" : "") + std::string(digits.begin(), end);
}

std::string ClampedOperand(std::string x, const SugenoVariable& input) {
  if (input.range.low > input.reach.low)
    x = fmt::format("max({}, {})", x, Operand(input.range.low));
  if (input.range.high < input.reach.high) {
    x = fmt::format("min({}, {})", x, Operand(input.range.high));
  }
  return x;
}

// A variable is locked to its reach. If its range is narrower, the Gaussian is flat outside that.
std::string Membership(const Term& term, const SugenoVariable& input) {
  if (input.range == input.reach) return fmt::format("Gaussian {} {}", term.center, term.sigma);
  return fmt::format("Function exp(~0.5 * (({} - {}) / {}) ^ 2)", ClampedOperand("x", input),
                     Operand(term.center), Operand(term.sigma));
}

class EngineWriter {
 public:
  explicit EngineWriter(const Model& model) : model_(model), system_(SugenoOf(model, "fll")) {}

  std::string Write() {
    if (model_.target.log_shift) DeriveEstimate();
    if (model_.target.has_labels()) DeriveProbabilities();
    for (const std::string& note : system_.notes) lines_.Add("# " + note);
    lines_.Add("Engine: " + system_.name);
    AddInputs();
    for (size_t k = 0; k < system_.outputs.size(); ++k) {
      AddOutput(system_.outputs[k]);
      for (int number = 0; const Rule& rule : system_.rules) {
        const Line& line = rule.lines[k];
        lines_.Add(fmt::format("  term: {} {} {}", TermName(++number),
                               line.slopes.empty() ? "Constant" : "Linear", Coefficients(line)));
      }
    }
    for (const auto& [output, formula] : derived_) {
      AddOutput(output);
      lines_.Add("  term: derived Function " + formula);
    }
    AddRules();
    return lines_.Take();
  }

 private:
  static std::string TermName(int number) { return fmt::format("rule{}", number); }

  // An output that is a formula of those before it.
  void Derive(const std::string& name, std::string_view meaning, Range range, std::string formula) {
    derived_.emplace_back(SugenoVariable{system_.identifiers.Claim(name), {}, range, range},
                          std::move(formula));
    system_.notes.push_back(fmt::format("{}: {}", derived_.back().first.name, meaning));
  }

  void DeriveEstimate() {
    const Target& target = model_.target;
    Derive(target.name, CommentText(target.name), target.range,
           fmt::format("exp({}) - {}", system_.outputs[0].name, Operand(*target.log_shift)));
  }

  void DeriveProbabilities() {
    const Target& target = model_.target;
    const bool is_logit = target.link == Link::kLogit;
    Strings scores(target.labels.size() - system_.outputs.size(), "0");
    for (const SugenoVariable& output : system_.outputs) {
      scores.push_back(is_logit ? output.name : fmt::format("max({}, 0)", output.name));
    }
    for (size_t k = 0; k < scores.size(); ++k) {
      Strings terms = scores;
      if (is_logit) {
        for (std::string& term : terms) term = fmt::format("exp({} - {})", term, scores[k]);
      }
      Derive("probability of " + target.labels[k],
             "the probability of " + CommentText(target.labels[k]), {0, 1},
             fmt::format("{} / ({})", is_logit ? "1" : scores[k], Joined(terms, " + ")));
    }
  }

  void AddVariable(std::string_view kind, std::string_view name, Range range) {
    const auto end = [](double x) { return std::abs(x) < kLargest ? x : x * kInfinity; };
    lines_.Add(fmt::format("{}: {}\n  enabled: true\n  range: {} {}\n  lock-range: true", kind,
                           name, end(range.low), end(range.high)));
  }

  void AddInputs() {
    std::vector<std::vector<std::pair<int, Term>>> terms(system_.inputs.size());
    for (int number = 1; const Rule& rule : system_.rules) {
      for (const Term& term : rule.terms) terms[term.feature].emplace_back(number, term);
      ++number;
    }
    for (size_t j = 0; j < terms.size(); ++j) {
      const SugenoVariable& input = system_.inputs[j];
      AddVariable("InputVariable", input.name, input.reach);
      for (const auto& [number, term] : terms[j]) {
        lines_.Add(fmt::format("  term: {} {}", TermName(number), Membership(term, input)));
      }
      // fuzzylite takes a variable with no term for no variable, and "is any" needs one.
      if (j == 0 && terms[j].empty()) lines_.Add("  term: unused Constant 1");
    }
  }

  void AddOutput(const SugenoVariable& output) {
    AddVariable("OutputVariable", output.name, output.range);
    lines_.Add(
        "  aggregation: none\n  defuzzifier: WeightedAverage TakagiSugeno\n  default: nan\n"
        "  lock-previous: false");
  }

  void AddRules() {
    lines_.Add(
        "RuleBlock: rules\n  enabled: true\n  conjunction: AlgebraicProduct\n  disjunction: none\n"
        "  implication: none\n  activation: General");
    const std::string always = system_.inputs[0].name + " is any";
    for (int number = 0; const Rule& rule : system_.rules) {
      const std::string is = " is " + TermName(++number);
      Strings conditions;
      for (const Term& term : rule.terms)
        conditions.push_back(system_.inputs[term.feature].name + is);
      Strings conclusions;
      for (const SugenoVariable& output : system_.outputs) conclusions.push_back(output.name + is);
      lines_.Add(fmt::format("  rule: if {} then {} with {}",
                             conditions.empty() ? always : Joined(conditions, " and "),
                             Joined(conclusions, " and "),
                             std::exp(rule.log_weight + kLogWeightFactor)));
    }
    for (const auto& [output, formula] : derived_) {
      lines_.Add(fmt::format("  rule: if {} then {} is derived", always, output.name));
    }
  }

  const Model& model_;
  SugenoSystem system_;
  std::vector<std::pair<SugenoVariable, std::string>> derived_;
  ExportLines lines_;
};

}  // namespace

std::string FllText(const Model& model) { return EngineWriter(model).Write(); }

}  // namespace granular
