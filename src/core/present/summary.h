#pragma once

#include <string>

#include "core/model/evaluation.h"

namespace granular {

// What was learned from what, and how well, as JSON. What a model does not record is null.
std::string SummaryJson(const Model& model);

// A figure that the rows leave undefined is null.
std::string EvaluationJson(Evaluation& evaluation);

}  // namespace granular
