#include "core/draw/curves.h"

#include "core/base/error.h"
#include "core/draw/sets.h"

namespace granular::draw {
namespace {

template <class Visit>
void ForEachSet(const Model& model, std::span<const Family> families,
                std::span<const Variable> variables, Visit visit) {
  for (const Family& family : families) {
    for (const Premise& premise : family.premises) {
      for (const Variable& variable : variables) {
        const FuzzySet set(model, family, premise, variable);
        if (set.exists()) visit(family, variable, set);
      }
    }
  }
}

void CheckSize(const Model& model, std::span<const Family> families,
               std::span<const Variable> variables, int points) {
  int64_t grades = 0;
  int64_t for_each_point = 0;
  ForEachSet(model, families, variables,
             [&](const Family& family, const Variable& variable, const FuzzySet& set) {
               const int terms = set.terms() * Count(family.planes);
               const Scale& scale = variable.scale;
               grades += int64_t{terms} * (scale.has_names() ? Count(scale.names()) : points);
               for_each_point += terms;
             });
  if (grades <= kMaxCurveGrades) return;
  throw Error(Fault::kOverLimit,
              fmt::format("curves of {} points would take {} grades, and the limit is {}", points,
                          grades, kMaxCurveGrades),
              fmt::format("Ask for at most {} points.", kMaxCurveGrades / for_each_point));
}

}  // namespace

void TraceCurves(const Model& model, int points,
                 const std::function<void(const CurvePoint&)>& emit) {
  if (points < 2 || points > kMaxCurvePoints) {
    throw Error(Fault::kBadArgument,
                fmt::format("points must be from 2 to {}, not {}", kMaxCurvePoints, points),
                "Leave it out for the usual number.");
  }
  const std::vector<Family> families = FamiliesOf(model);
  const std::vector<Variable> variables = VariablesOf(model, points);
  CheckSize(model, families, variables, points);
  ForEachSet(model, families, variables,
             [&](const Family& family, const Variable& variable, const FuzzySet& set) {
               const Scale& scale = variable.scale;
               const std::vector<double> steps = scale.Steps(points);
               for (const Plane& plane : family.planes) {
                 for (const double x : steps) {
                   CurvePoint point{
                       set.premise().id, variable.name, plane.alpha, x, set.Grade(x, plane), {}};
                   if (scale.has_names())
                     point.level = scale.names()[static_cast<size_t>(point.x++)];
                   emit(point);
                 }
               }
             });
}

}  // namespace granular::draw
