#include "core/draw/set_picture.h"

#include <fmt/core.h>

#include "core/draw/markup.h"
#include "core/draw/phrases.h"

namespace granular::draw {
namespace {

// The rules of most support stand out, and further ones are thin lines behind them.
int BoldRules(Size size) { return size.width > 500 ? 10 : 6; }

constexpr int kMostRules = 32;
constexpr int kNumberPlaces = 25;

std::span<const Premise> Drawn(const Family& family) {
  return std::span(family.premises).first(std::min(Count(family.premises), kMostRules));
}

std::vector<FuzzySet> SetsOn(const Model& model, const Family& family, const Variable& variable) {
  std::vector<FuzzySet> sets;
  for (const Premise& premise : Drawn(family)) {
    if (FuzzySet set(model, family, premise, variable); set.exists())
      sets.push_back(std::move(set));
  }
  return sets;
}

void DrawSet(Chart& chart, const Family& family, const FuzzySet& set, bool is_bold, double shift) {
  const std::vector<double> xs = set.Knots();
  const std::string colour = ColourOf(set.premise().group);
  const std::string tip = RuleName(family, set.premise());
  std::vector<Range> grades(xs.size());
  std::vector<double> ys(xs.size());
  const auto trace = [&](const Plane& plane) {
    std::ranges::transform(xs, grades.begin(), [&](double x) { return set.Grade(x, plane); });
  };
  const auto edge = [&](double Range::*end, const Paint& paint) {
    std::ranges::transform(grades, ys.begin(), end);
    chart.Curve(xs, ys, shift, paint, tip);
  };
  if (is_bold && family.kind == SetKind::kGeneral) {
    for (const Plane& plane : std::span(family.planes).first(family.planes.size() - 1)) {
      trace(plane);
      chart.Band(xs, grades, shift, {.colour = colour, .fill = 0.11});
    }
  }
  trace({});
  if (is_bold && (family.kind == SetKind::kInterval || family.kind == SetKind::kBox)) {
    chart.Band(xs, grades, shift, {.colour = colour, .fill = 0.2});
    edge(&Range::low, {.colour = colour, .stroke = 0.7, .width = 0.8});
  }
  edge(&Range::high, {.colour = colour, .stroke = is_bold ? 1 : 0.4, .width = is_bold ? 1.8 : 0.8});
}

// At the top of the set or, if another's number is there, as high on it as there is room.
void NumberSet(Chart& chart, const FuzzySet& set, const Scale& scale, double shift) {
  std::vector<double> xs = set.Knots();
  for (const double x : scale.Steps(kNumberPlaces)) xs.push_back(x);
  std::vector<double> grades(xs.size());
  std::ranges::transform(xs, grades.begin(), [&](double x) { return set.Grade(x).high; });
  for (const int i : OrderBy(Count(xs), [&](int each) { return -grades[each]; })) {
    const Premise& premise = set.premise();
    if (chart.area().Badge(chart.At(xs[i] + shift, grades[i]), premise.id, ColourOf(premise.group)))
      return;
  }
}

Drawing SetChart(const Family& family, const Variable& variable, std::span<const FuzzySet> sets,
                 Size size) {
  Chart chart(AxisOf(variable), {"", Scale::OfShares()}, size);
  const int bold = std::min(Count(sets), BoldRules(size));
  const bool has_names = variable.scale.has_names();
  const auto shift = [&](int s) { return has_names ? SideBySide(s, bold) : 0; };
  for (int s = (has_names ? bold : Count(sets)) - 1; s >= 0; --s)
    DrawSet(chart, family, sets[s], s < bold, shift(s));
  for (int s = 0; s < bold; ++s) NumberSet(chart, sets[s], variable.scale, shift(s));
  return chart.Finish();
}

// Upright slices through a general type-2 set, which depend only on the grade where they are cut.
Drawing SecondaryChart(const Family& family, Size size) {
  Chart chart({"secondary sets of three grades", Scale::OfShares()}, {"", Scale::OfShares()}, size);
  for (const double grade : {0.2, 0.5, 0.8}) {
    const double sigma = family.secondary_sigma * (family.scales_reach ? grade : 1);
    std::vector<double> xs;
    std::vector<double> ys;
    std::vector<Range> heights;
    for (int step = -32; step <= 32; ++step) {
      xs.push_back(Range{0, 1}.Clamp(grade + sigma * step / 8));
      ys.push_back(std::exp(-Square((xs.back() - grade) / sigma) / 2));
      heights.push_back({0, ys.back()});
    }
    chart.Band(xs, heights, 0, {.fill = 0.1});
    chart.Curve(xs, ys, 0, {.stroke = 0.7, .width = 1.4}, {});
  }
  return chart.Finish();
}

std::string_view ShadingOf(SetKind kind) {
  switch (kind) {
    case SetKind::kType1:
      return "";
    case SetKind::kInterval:
      return " The shading is the doubt about that.";
    case SetKind::kGeneral:
      return " The grade is itself uncertain: the stronger the shade, the more possible it is.";
    case SetKind::kBox:
      return " The shaded footprint lies between the lower and the upper grade.";
  }
  return "";
}

std::string TitleOf(const Model& model, const Family& family) {
  if (family.kind == SetKind::kType1 || !model.is_calibrated()) return "Where each rule applies";
  return model.has_widths() ? "Where each rule for the range applies"
                            : "Where each rule for the possible labels applies";
}

}  // namespace

std::optional<Picture> SetPicture(const Subject& subject, const Family& family,
                                  std::span<const Variable> variables, int most_charts, Size size) {
  Picture picture;
  std::vector<int> groups;
  int left_out = 0;
  bool has_thin_lines = false;
  for (const Variable& variable : variables) {
    const std::vector<FuzzySet> sets = SetsOn(subject.model(), family, variable);
    if (sets.empty()) continue;
    if (Count(picture.charts) == most_charts) {
      ++left_out;
      continue;
    }
    picture.charts.push_back(SetChart(family, variable, sets, size));
    for (const FuzzySet& set : sets) groups.push_back(set.premise().group);
    has_thin_lines |= Count(sets) > BoldRules(size);
  }
  if (picture.charts.empty()) return std::nullopt;
  if (family.kind == SetKind::kGeneral) picture.charts.push_back(SecondaryChart(family, size));
  picture.title = TitleOf(subject.model(), family);
  // A regressor's rules have only their numbers.
  if (subject.model().task != Task::kRegressor) picture.legend = KeysOf(family, std::move(groups));
  picture.caption = fmt::format("Each numbered curve shows how well a value fits that rule.{}{}",
                                ShadingOf(family.kind),
                                has_thin_lines ? " Thin lines are rules with fewer rows." : "");
  picture.caption += NotDrawn(Count(family.premises) - Count(Drawn(family)), "smaller rule");
  picture.caption += NotDrawn(left_out, "further input");
  return picture;
}

}  // namespace granular::draw
