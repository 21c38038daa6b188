#pragma once

#include <span>
#include <vector>

#include "core/draw/sets.h"
#include "core/model/importance.h"

namespace granular::draw {

// By falling importance or, where the model records none, by how well each tells the rules apart.
std::vector<Variable> Ranked(const Model& model, const Family& family,
                             std::span<const InputShare> importance,
                             std::vector<Variable> variables);

}  // namespace granular::draw
