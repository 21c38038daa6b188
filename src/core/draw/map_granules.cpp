#include "core/draw/contour.h"
#include "core/draw/map.h"

namespace granular::draw {
namespace {

constexpr int kMostOutlinedRules = 8;

Point CenterOf(const Trace& loop) {
  Range xs{kInfinity, -kInfinity};
  Range ys = xs;
  for (const Point point : loop) {
    xs = Hull(xs, {point.x, point.x});
    ys = Hull(ys, {point.y, point.y});
  }
  return {xs.Middle(), ys.Middle()};
}

}  // namespace

// Around where the rule's grade is this share of its highest in the chart: its center may lie
// outside. Nothing if it has a condition on neither variable.
std::vector<Trace> Map::Border(const Family& family, const Premise& premise, double Range::*end,
                               double level) const {
  const FuzzySet across(subject_.model(), family, premise, x_);
  const FuzzySet up(subject_.model(), family, premise, y_);
  if (!across.exists() && !up.exists()) return {};
  const Samples xs = Along(x_, across.Knots(), true);
  const Samples ys = Along(y_, up.Knots(), true);
  const auto grades = [&](const FuzzySet& set, const Samples& samples) {
    std::vector<double> relative;
    double highest = 1e-300;
    for (const double value : samples.values) {
      const bool is_gap = std::isnan(value);
      relative.push_back(is_gap ? 0 : set.Grade(value, family.planes.front()).*end);
      if (!is_gap) highest = std::max(highest, set.Grade(value).high);
    }
    for (double& grade : relative) grade = std::min(grade / highest, 2.0);
    return relative;
  };
  const std::vector<double> x_grades = grades(across, xs);
  const std::vector<double> y_grades = grades(up, ys);
  Matrix field(Count(x_grades), Count(y_grades));
  for (int i = 0; i < field.rows(); ++i) {
    for (int j = 0; j < field.columns(); ++j) field[i][j] = x_grades[i] * y_grades[j];
  }
  return Contours(field, level, xs.pixels, ys.pixels);
}

int Map::OutlineRules() {
  constexpr double kLevel = 0.5;
  const Family& family = subject_.family();
  std::vector<std::pair<const Premise*, Trace>> borders;
  int left = Count(family.premises);
  // Over shades of every other colour, only a red stands out.
  const auto colour = [&](const Premise& premise) {
    return ShowsWinners(subject_.model()) ? ColourOf(premise.group) : "#c2255c";
  };
  for (const Premise& premise : family.premises) {
    if (Count(borders) == kMostOutlinedRules) break;
    --left;
    const std::vector<Trace> loops = Border(family, premise, &Range::high, kLevel);
    if (loops.empty()) continue;
    Paint paint{.colour = colour(premise), .stroke = 0.9, .width = 1.6};
    chart_.area().Area(loops, paint, RuleName(family, premise));
    borders.emplace_back(&premise, loops.front());
    if (family.kind == SetKind::kType1) continue;
    paint.dashed = true;
    paint.width = 1;
    chart_.area().Area(Border(family, premise, &Range::low, kLevel), paint);
  }
  // Each number sits on its outline, as far from the chart's edges as there is room.
  const Point middle{chart_.area().width() / 2, chart_.area().height() / 2};
  for (auto& [premise, border] : borders) {
    std::ranges::stable_sort(border, {}, [&](Point point) {
      return std::pow(point.x / middle.x - 1, 4) + std::pow(point.y / middle.y - 1, 4);
    });
    for (const Point point : border) {
      if (chart_.area().Badge(point, premise->id, colour(*premise))) break;
    }
  }
  return left;
}

std::vector<Key> Map::DrawGranules() {
  const Family& family = subject_.family();
  std::map<int, std::pair<int64_t, Point>> places;
  std::vector<int> groups;
  for (const Premise& premise : family.premises) {
    if (Count(groups) == kMostGranulesDrawn) break;
    const std::string colour = ColourOf(groups.emplace_back(premise.group));
    const std::string tip = RuleName(family, premise);
    // Two sigmas from the center, and then one.
    const std::vector<Trace> outer = Border(family, premise, &Range::high, std::exp(-2));
    chart_.area().Area(outer, {.colour = colour, .fill = 0.16, .stroke = 0.7}, tip);
    const std::vector<Trace> inner = Border(family, premise, &Range::high, std::exp(-0.5));
    chart_.area().Area(inner, {.colour = colour, .fill = 0.24}, tip);
    if (inner.empty()) continue;
    places.insert(
        {premise.group, {subject_.model().rules[premise.id - 1].cluster, CenterOf(inner[0])}});
  }
  Number(places);
  return KeysOf(family, std::move(groups));
}

Point Map::At(const Box& box, std::span<const double> half_widths, double side) const {
  const auto end = [&](const Variable& variable) {
    // A boolean that never varies would have no width.
    const double least = variable.scale.has_names() ? 0.1 : 0;
    return box.center[variable.input] + side * std::max(half_widths[variable.input], least);
  };
  return chart_.At(end(x_), end(y_));
}

std::vector<Key> Map::DrawBoxes() {
  const Family& family = subject_.family();
  const Evolver& evolver = *subject_.model().evolver;
  const std::vector<Outline> clusters = evolver.Clusters();
  std::map<int, std::pair<int64_t, Point>> places;
  std::vector<int> groups;
  const bool is_crowded = Count(family.premises) > 24;
  for (const Premise& premise : family.premises) {
    if (!premise.box) continue;
    const Box& box = *premise.box;
    const std::string colour = ColourOf(groups.emplace_back(premise.group));
    chart_.area().Rectangle(At(box, box.outer, -1), At(box, box.outer, 1),
                            {.colour = colour, .stroke = is_crowded ? 0.45 : 0.8, .dashed = true});
    chart_.area().Rectangle(At(box, box.inner, -1), At(box, box.inner, 1),
                            {.colour = colour, .fill = is_crowded ? 0.16 : 0.3, .stroke = 0.9},
                            RuleName(family, premise));
    if (premise.group < 0 || !evolver.labels().empty()) continue;
    places.insert({premise.group, {clusters.at(premise.group).id, At(box, box.inner, 0)}});
  }
  Number(places);
  return KeysOf(family, std::move(groups));
}

void Map::Number(const std::map<int, std::pair<int64_t, Point>>& places) {
  for (const auto& [group, place] : places)
    chart_.area().Badge(place.second, place.first, ColourOf(group));
}

}  // namespace granular::draw
