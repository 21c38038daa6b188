#pragma once

#include "core/model/model.h"
#include "core/table/table.h"

namespace granular {

// Observes the model's rules on the rows of a table, sets its description, and puts the rules in
// the order in which they are printed. `z` holds the model's features of those rows.
void Describe(Model& model, const Table& table, const Matrix& z, const Rule& linear);

// The series that the rules have terms on; of very many, those with the sharpest terms.
std::vector<int> SeriesWithTerms(const Model& model, const Table& table);

// Completes the description with a portrait for each rule, and puts both in the order of printing.
void AttachPortraits(Model& model, std::vector<Portrait> portraits);

}  // namespace granular
