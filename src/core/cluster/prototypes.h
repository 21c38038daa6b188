#pragma once

#include <optional>
#include <vector>

#include "core/cluster/gravity.h"
#include "core/cluster/partition.h"
#include "core/fuzzy/rule.h"

// The methods that give each cluster one center, as rules with a term on every feature and ids from
// 1. There must be a row and a feature.
namespace granular {

// The published FGGCA. Each sigma is that of the points which the body pulls, or half the radius if
// they do not vary; the weights are the masses.
std::vector<Rule> GravityGranules(const Matrix& points, const Bodies& bodies, double radius);

// The best of several starts. Each sigma is that of the rows nearest to the center.
std::vector<Rule> FuzzyCMeansGranules(const WeightedRows& rows, int count, double fuzzifier,
                                      uint64_t seed);

// With Chiu's sigma, radius / sqrt(8). The radius is halved while it leaves fewer peaks than
// `count`.
std::vector<Rule> SubtractiveGranules(const WeightedRows& rows, double radius,
                                      std::optional<int> count);

// Equal round granules, so that each row goes to the nearest center.
std::vector<Rule> RoundGranules(const Matrix& centers, double sigma);

}  // namespace granular
