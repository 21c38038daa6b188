#pragma once

#include <string>

#include "core/model/model.h"

// A rule's exact parameters as JSON, in the columns' own units.
namespace granular {

std::string ConditionsJson(const Model& model, int rule);
std::string ConsequentJson(const Model& model, int rule);
std::string BoxConditionsJson(const Model& model, const BoxRule& rule, const Portrait& portrait);
std::string BoxConsequentJson(const Model& model, const BoxRule& rule);
std::string Type2ConditionsJson(const Model& model, int rule);
std::string Type2ConsequentJson(const Model& model, int rule);

}  // namespace granular
