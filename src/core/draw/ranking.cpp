#include "core/draw/ranking.h"

#include <map>

namespace granular::draw {
namespace {

constexpr int kSteps = 15;
constexpr int kMostRules = 64;

// Where a set lies along the axis and how far it spreads, both as shares of it.
struct Lump {
  double mean = 0.5;
  double variance = 0;
};

Lump LumpOf(const FuzzySet& set, const Variable& variable) {
  const Scale& scale = variable.scale;
  if (const std::optional<Box>& box = set.premise().box) {
    const double center = box->center[variable.input];
    const double mean = scale.ShareOf(center);
    return {mean, Square(scale.ShareOf(center + box->inner[variable.input]) - mean)};
  }
  WeightedMean mean;
  WeightedMean square;
  for (const double value : scale.Steps(kSteps)) {
    const double grade = set.Grade(value).high + 1e-12;
    mean.Add(scale.ShareOf(value), grade);
    square.Add(Square(scale.ShareOf(value)), grade);
  }
  return {mean.value(), square.value() - Square(mean.value()) + Square(0.3 / kSteps)};
}

// The share of the variance that lies between the groups.
double Separation(const Model& model, const Family& family, const Variable& variable) {
  std::vector<WeightedMean> means(family.groups.size());
  WeightedMean mean;
  WeightedMean square;
  for (int r = 0; r < std::min(Count(family.premises), kMostRules); ++r) {
    const Premise& premise = family.premises[r];
    if (premise.group < 0) continue;
    const Lump lump = LumpOf(FuzzySet(model, family, premise, variable), variable);
    means.at(premise.group).Add(lump.mean, premise.support);
    mean.Add(lump.mean, premise.support);
    square.Add(Square(lump.mean) + lump.variance, premise.support);
  }
  WeightedMean between;
  for (const WeightedMean& each : means)
    between.Add(Square(each.value() - mean.value()), each.weight());
  const double share = between.value() / (square.value() - Square(mean.value()));
  // Rounded, so that inputs that tie keep their order.
  return share > 0 ? std::round(share * 1e6) : 0;
}

}  // namespace

std::vector<Variable> Ranked(const Model& model, const Family& family,
                             std::span<const InputShare> importance,
                             std::vector<Variable> variables) {
  std::map<std::pair<int, int>, double> shares;
  for (const auto [input, element, share] : importance) shares[{input, element}] = share;
  std::vector<double> keys;
  keys.reserve(variables.size());
  for (const Variable& variable : variables) {
    keys.push_back(importance.empty() ? Separation(model, family, variable)
                                      : shares[{variable.input, variable.element}]);
  }
  std::vector<Variable> ranked;
  for (const int v : OrderBy(Count(keys), [&](int each) { return -keys[each]; })) {
    ranked.push_back(std::move(variables[v]));
  }
  return ranked;
}

}  // namespace granular::draw
