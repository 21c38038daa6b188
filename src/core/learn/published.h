#pragma once

#include <vector>

#include "core/learn/problem.h"

namespace granular {

// The published FGGCA: a rule for each gravitational cluster, with least-squares lines. The
// features and a numeric target must be scaled to [-1, 1].
std::vector<Rule> PublishedRules(const Problem& problem, const Options& options);

// What least squares fits the rules' lines to: each rule's share times [z, 1] for each row, and
// then rows of zeros.
Matrix LineDesign(std::span<const Rule> rules, const Matrix& z, int spare_rows);

}  // namespace granular
