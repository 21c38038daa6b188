#include "core/export/sql_rules.h"

#include "core/export/sql_text.h"
#include "core/fuzzy/memberships.h"

namespace granular {
namespace {

// As in Memberships.
constexpr double kLeastSquaredDistance = 1e-24;

std::string LogGrade(const Term& term, std::string_view z) {
  return LogGaussian(Gap(z, term.center), term.sigma);
}

template <class TermText>
std::string TermSum(double start, const Rule& rule, TermText text_of) {
  Strings terms = {SqlFloat(start)};
  for (const Term& term : rule.terms) terms.push_back(text_of(term));
  return Sum(terms);
}

template <class LogFiringOf>
Strings RuleWeights(std::span<const Rule> rules, SqlSteps& steps, LogFiringOf log_firing_of) {
  Strings logs;
  for (const Rule& rule : rules) {
    logs.push_back(steps.Let(fmt::format("rule{}", logs.size() + 1), log_firing_of(rule)));
  }
  return WeightsFromLogs(logs, "weight", steps);
}

std::string LineValue(const Line& line, SqlFeatures& features) {
  Strings terms = {SqlFloat(std::abs(line.intercept) < kNegligible ? 0 : line.intercept)};
  AddProducts(terms, line.slopes, [&](int j) { return features.ForLines(j); });
  return Sum(terms);
}

}  // namespace

Strings WeightsFromLogs(std::span<const std::string> logs, std::string_view prefix,
                        SqlSteps& steps) {
  const std::string top = steps.Let(fmt::format("{}_top", prefix), Greatest(logs));
  Strings weights;
  for (const std::string& log : logs) {
    weights.push_back(steps.Let(fmt::format("{}{}", prefix, weights.size() + 1),
                                Weight(fmt::format("{} - {}", log, top))));
  }
  return weights;
}

Strings RuleOutputs(std::span<const Rule> rules, SqlFeatures& features, SqlSteps& steps) {
  Strings weights;
  if (rules.size() > 1) {
    weights = RuleWeights(rules, steps, [&](const Rule& rule) {
      return TermSum(rule.log_weight, rule, [&](const Term& term) {
        return LogGrade(term, features.ForConditions(term.feature));
      });
    });
  }
  const auto blend = [&](int output) {
    if (weights.empty()) return LineValue(rules[0].lines[output], features);
    Strings parts;
    for (int r = 0; r < Count(rules); ++r) {
      parts.push_back(fmt::format("\n      {} * ({})", weights[r],
                                  LineValue(rules[r].lines[output], features)));
    }
    return fmt::format("({}\n    ) / ({})", Joined(parts, " +"), Sum(weights));
  };
  Strings outputs;
  for (int k = 0; k < Count(rules[0].lines); ++k) {
    outputs.push_back(steps.Let(fmt::format("output{}", k + 1), blend(k)));
  }
  return outputs;
}

Strings ClusterWeights(const Model& model, SqlFeatures& features, SqlSteps& steps) {
  const auto log_firing = [&](const Rule& rule) {
    return TermSum(rule.log_weight, rule, [&](const Term& term) {
      return fmt::format("coalesce({}, {})", LogGrade(term, features.WithGaps(term.feature)),
                         std::log(term.sigma));
    });
  };
  const auto log_pull = [&](const Rule& rule) {
    const std::string distance = TermSum(kLeastSquaredDistance, rule, [&](const Term& term) {
      return fmt::format("coalesce({}, 0)",
                         Squared(Gap(features.WithGaps(term.feature), term.center)));
    });
    return fmt::format("{} - ln({}) / {}", rule.log_weight, distance, *model.fuzzifier - 1);
  };
  const Strings weights = RuleWeights(model.rules, steps, [&](const Rule& rule) {
    return model.fuzzifier ? log_pull(rule) : log_firing(rule);
  });
  Strings clusters;
  for (const int64_t id : ClusterIds(model.rules)) {
    Strings own;
    for (int r = 0; r < Count(model.rules); ++r) {
      if (model.rules[r].cluster == id) own.push_back(weights[r]);
    }
    clusters.push_back(steps.Let(fmt::format("cluster{}", id), Sum(own)));
  }
  return clusters;
}

}  // namespace granular
