#pragma once

#include "core/learn/held_out.h"
#include "core/learn/problem.h"

// The type-2 part of a model, by the method that the options name.
namespace granular {

// On fewer rows than this, no level is calibrated.
inline constexpr int kLeastCalibratedRows = 10;

// For a model that has its type-1 rules. `table` holds the problem's rows, and `held` any number of
// rows that are drawn like new ones.
void LearnCalibratedType2(const Table& table, const Problem& problem,
                          const std::optional<HeldOut>& held, const Options& options, Model& model);

// Sets the model's target and type-2 rules, and may scale the problem and the features anew.
void LearnPublishedType2(Problem& problem, const Options& options, Model& model);

}  // namespace granular
