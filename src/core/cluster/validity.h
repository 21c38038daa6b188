#pragma once

#include <map>
#include <string>

#include "core/cluster/partition.h"

namespace granular {

// How well rows fall into their clusters. A weight counts as that many equal rows, a row belongs to
// the cluster of its largest membership, and a cluster's center is the mean of its rows. The time
// is quadratic in the rows.
//
// The keys are silhouette, davies_bouldin, dunn, xie_beni, homogeneity and separation. An index
// that these rows leave undefined is not finite.
std::map<std::string, double> ValidityIndices(const WeightedRows& rows, const Matrix& memberships);

}  // namespace granular
