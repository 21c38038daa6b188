#pragma once

#include "core/draw/page.h"
#include "core/draw/subject.h"

namespace granular::draw {

// The sections that list a model's clusters and its rules, in the words of `clusters` and `rules`.
void AddClusters(const Subject& subject, Page& page);
void AddRules(const Subject& subject, Page& page);

}  // namespace granular::draw
