#pragma once

#include <string>

#include "core/model/model.h"

// Each of these is one SQL expression over a table's columns, and needs no extension.
namespace granular {

// What predict, classify or assign gives.
std::string AnswerSql(const Model& model);

std::string ProbabilitySql(const Model& model, int label);

// A float8[] of what the exports to FLL and FIS take.
std::string InputsSql(const Model& model);

}  // namespace granular
