#include "core/draw/plot.h"

#include "core/base/error.h"
#include "core/base/spelling.h"
#include "core/draw/map_picture.h"
#include "core/draw/response_picture.h"
#include "core/draw/set_picture.h"

namespace granular::draw {
namespace {

constexpr double kWidth = 720;
constexpr int kMostCharts = 12;

void AddSets(const Subject& subject, std::span<const Variable> variables, Size size,
             std::vector<Picture>& pictures) {
  for (const Family& family : subject.families()) {
    if (auto picture = SetPicture(subject, family, variables, kMostCharts, size)) {
      pictures.push_back(std::move(*picture));
    }
  }
}

}  // namespace

std::string Plot(Predictor& predictor) {
  Subject subject(predictor);
  const std::span<const Variable> variables = subject.variables();
  const Size size{variables.size() == 1 ? kWidth : kWidth / 2, 140};
  std::vector<Picture> pictures;
  AddSets(subject, variables, size, pictures);
  if (!pictures.empty()) return SvgOf(pictures, kWidth);

  Picture picture{"No input has an effect", "Every row gets the same answer.", {}, {}};
  if (subject.family().premises.empty()) {
    picture = {"No rules yet", "The model has learned no row.", {}, {}};
  } else if (!variables.empty()) {
    picture =
        ResponsePicture(subject, variables.first(std::min(Count(variables), kMostCharts)), size);
    picture.caption.insert(0, "No rule has a condition on a value, so there are no sets to draw. ");
  }
  return SvgOf({&picture, 1}, kWidth);
}

std::string Plot(Predictor& predictor, std::string_view input) {
  Subject subject(predictor);
  const std::span variable(&FindVariable(subject.model(), subject.variables(), input), 1);
  std::vector<Picture> pictures;
  pictures.push_back(ResponsePicture(subject, variable, {kWidth, 230}));
  AddSets(subject, variable, {kWidth, 110}, pictures);
  return SvgOf(pictures, kWidth);
}

std::string Plot(Predictor& predictor, std::string_view across, std::string_view up) {
  Subject subject(predictor);
  const Variable& x = FindVariable(subject.model(), subject.variables(), across);
  const Variable& y = FindVariable(subject.model(), subject.variables(), up);
  if (&x == &y) {
    throw Error(Fault::kBadArgument, fmt::format("both inputs to draw are {}", Quoted(across)),
                "Name two different inputs, or only one.");
  }
  const Picture picture = MapPicture(subject, x, y, {kWidth, 440}, Outlines::kRules);
  return SvgOf({&picture, 1}, kWidth);
}

}  // namespace granular::draw
