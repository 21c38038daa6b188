#include "core/draw/map_picture.h"

#include <fmt/core.h>

#include "core/draw/map.h"

namespace granular::draw {

Picture MapPicture(Subject& subject, const Variable& x, const Variable& y, Size size,
                   Outlines outlines) {
  const Model& model = subject.model();
  const Family& family = subject.family();
  const std::string target = InSentence(model.target.name);
  Map map(subject, x, y, size);
  Picture picture;
  if (model.evolver) {
    picture = {"Granules",
               family.premises.empty()
                   ? "The model has learned no row yet."
                   : "Each solid box is the core of a granule of similar rows. Its dashed box "
                     "shows how far it reaches.",
               map.DrawBoxes(),
               {}};
  } else if (model.has_clusters()) {
    picture = {
        "Clusters",
        "Each shape is a granule of similar rows, strongest at its core. A cluster has one or "
        "more of them." +
            NotDrawn(Count(family.premises) - kMostGranulesDrawn, "smaller granule"),
        map.DrawGranules(),
        {}};
  } else {
    picture = ShowsWinners(model)
                  ? Picture{"Likeliest " + target,
                            "The colour deepens where the chance passes 70% and 90%.",
                            map.ShadeWinners(),
                            {}}
                  : Picture{AnswerName(subject),
                            "The bluer the colour, the higher it is.",
                            map.ShadeEstimates(),
                            {}};
    picture.caption += OtherInputs(subject, {&x, &y});
    if (outlines == Outlines::kRules && Count(family.premises) > 1) {
      picture.caption += fmt::format(
          " Each numbered outline shows where that rule fits at least half as well as at its "
          "best{}.{}",
          family.kind == SetKind::kType1 ? "" : ": possibly (solid) and surely (dashed)",
          NotDrawn(map.OutlineRules(), "smaller rule"));
    }
  }
  picture.title += fmt::format(", by {} and {}", InSentence(x.name), InSentence(y.name));
  picture.charts.push_back(map.Finish());
  return picture;
}

}  // namespace granular::draw
