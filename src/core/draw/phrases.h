#pragma once

#include <span>
#include <string>

#include "core/draw/chart.h"
#include "core/draw/subject.h"

// Words that several pictures share.
namespace granular::draw {

// A user's name for something, short enough to stand in a sentence.
std::string InSentence(std::string_view name);

Axis AxisOf(const Variable& variable);

// "Estimated price", "Chance that churn is yes"
std::string AnswerName(const Subject& subject);

// "rule 3", "rule 3: cluster 1"
std::string RuleName(const Family& family, const Premise& premise);

// These are sentences with a space in front, or nothing.
std::string NotDrawn(int count, std::string_view noun);
std::string OtherInputs(const Subject& subject, std::initializer_list<const Variable*> varied);

}  // namespace granular::draw
