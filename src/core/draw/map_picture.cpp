#include "core/draw/map_picture.h"

#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "core/draw/contour.h"
#include "core/draw/markup.h"
#include "core/draw/phrases.h"

namespace granular::draw {
namespace {

constexpr int kLeastSteps = 7;
constexpr int kMostSteps = 61;
constexpr int kMostOutlinedRules = 8;
constexpr int kMostGranules = 96;
constexpr double kLayerOpacity = 0.17;

// Values of a variable at which to sample a field, and where each lies in the chart.
struct Samples {
  std::vector<double> values;
  std::vector<double> pixels;
};

class Map {
 public:
  Map(Subject& subject, const Variable& x, const Variable& y, Size size)
      : subject_(subject), x_(x), y_(y), chart_(AxisOf(x), AxisOf(y), size) {}

  // Each of these returns its entries of the legend.
  std::vector<Key> ShadeEstimates();
  std::vector<Key> ShadeWinners();
  std::vector<Key> DrawGranules();
  std::vector<Key> DrawBoxes();
  int OutlineRules();

  Drawing Finish() const { return chart_.Finish(); }

 private:
  Samples Along(const Variable& variable, std::span<const double> values, bool with_gaps) const;
  Samples Evenly(const Variable& variable) const;
  std::vector<Matrix> Answers(const Samples& xs, const Samples& ys);
  std::vector<Trace> Border(const Family& family, const Premise& premise, double Range::*end,
                            double level) const;
  Point At(const Box& box, std::span<const double> half_widths, double side) const;
  void Number(const std::map<int, std::pair<int64_t, Point>>& places);

  Subject& subject_;
  const Variable& x_;
  const Variable& y_;
  Chart chart_;
};

bool ShowsWinners(const Model& model) { return model.target.has_labels() && !IsYesOrNo(model); }

// From pale yellow through green to blue, as the share goes from 0 to 1.
std::string ShadeOf(double share) {
  return fmt::format("hsl({:.0f},{:.0f}%,{:.0f}%)", std::lerp(70, 220, share),
                     std::lerp(55, 50, share), std::lerp(90, 42, share));
}

Point CenterOf(const Trace& loop) {
  Range xs{kInfinity, -kInfinity};
  Range ys = xs;
  for (const Point point : loop) {
    xs = Hull(xs, {point.x, point.x});
    ys = Hull(ys, {point.y, point.y});
  }
  return {xs.Middle(), ys.Middle()};
}

// A name is sampled at both sides of its place, so that it gets a block with upright edges. A gap
// between blocks has the value NaN.
Samples Map::Along(const Variable& variable, std::span<const double> values, bool with_gaps) const {
  Samples samples;
  const auto add = [&](double value, double at) {
    samples.values.push_back(value);
    samples.pixels.push_back(&variable == &x_ ? chart_.At(at, 0).x : chart_.At(0, at).y);
  };
  const double half = with_gaps ? 0.3 : 0.5;
  for (const double value : values) {
    if (!variable.scale.has_names()) {
      add(value, value);
      continue;
    }
    if (with_gaps) add(kNaN, value - half);
    add(value, value - half);
    add(value, value + half);
    if (with_gaps) add(kNaN, value + half);
  }
  return samples;
}

Samples Map::Evenly(const Variable& variable) const {
  const auto steps = static_cast<int>(std::sqrt(subject_.affordable_rows()));
  return Along(variable, variable.scale.Steps(std::clamp(steps, kLeastSteps, kMostSteps)), false);
}

std::vector<Matrix> Map::Answers(const Samples& xs, const Samples& ys) {
  std::vector<Matrix> fields;
  for (int i = 0; i < Count(xs.values); ++i) {
    for (int j = 0; j < Count(ys.values); ++j) {
      const auto answers = subject_.Ask({{&x_, xs.values[i]}, {&y_, ys.values[j]}}, false);
      while (fields.size() < answers.size())
        fields.emplace_back(Count(xs.values), Count(ys.values));
      for (size_t k = 0; k < answers.size(); ++k) fields[k][i][j] = answers[k].value;
    }
  }
  return fields;
}

std::vector<Key> Map::ShadeEstimates() {
  const Samples xs = Evenly(x_);
  const Samples ys = Evenly(y_);
  const Matrix field = std::move(Answers(xs, ys).back());
  const Range extent = Extent(field.flat());
  const Scale scale = IsYesOrNo(subject_.model()) ? Scale::OfShares(extent)
                                                  : Scale(extent, subject_.model().target.unit);
  std::vector<Tick> levels = scale.Ticks(9);
  std::erase_if(levels, [&](const Tick& level) {
    return level.value <= extent.low || level.value >= extent.high;
  });
  levels.insert(levels.begin(), {extent.low, scale.TextOf(extent.low)});
  std::vector<Key> legend;
  for (int k = 0; k < Count(levels); ++k) {
    std::string text = levels[k].text;
    if (k + 1 < Count(levels)) {
      text = (k == 0 ? "under " : text + " to ") + levels[k + 1].text;
    } else if (k > 0) {
      text.insert(0, "over ");
    }
    const std::string shade = ShadeOf(k / std::max(Count(levels) - 1.0, 3.0));
    chart_.area().Area(Contours(field, levels[k].value, xs.pixels, ys.pixels),
                       {.colour = shade, .fill = 1}, text);
    legend.push_back({text, shade});
  }
  return legend;
}

std::vector<Key> Map::ShadeWinners() {
  const Samples xs = Evenly(x_);
  const Samples ys = Evenly(y_);
  const std::vector<Matrix> shares = Answers(xs, ys);
  // A group's lead over the best of the others is zero along its border.
  std::vector<Matrix> leads = shares;
  std::vector<int> winners;
  for (size_t cell = 0; cell < shares[0].flat().size(); ++cell) {
    std::vector<double> here(shares.size());
    for (size_t k = 0; k < here.size(); ++k) here[k] = shares[k].flat()[cell];
    const int winner = winners.emplace_back(ArgMax(here));
    const double best = std::exchange(here[winner], 0);
    for (Matrix& lead : leads) lead.flat()[cell] -= best + 1e-12;
    leads[winner].flat()[cell] = best - std::ranges::max(here);
  }
  for (const int k : std::set(winners.begin(), winners.end())) {
    const Paint layer{.colour = ColourOf(k), .fill = kLayerOpacity};
    const std::string& name = subject_.family().groups[k];
    chart_.area().Area(Contours(leads[k], 0, xs.pixels, ys.pixels), layer, name);

    for (const double level : {0.7, 0.9}) {
      chart_.area().Area(Contours(shares[k], level, xs.pixels, ys.pixels), layer, name);
    }
  }
  return KeysOf(subject_.family(), std::move(winners));
}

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

// Returns how many rules were too small to be looked at.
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
    if (Count(groups) == kMostGranules) break;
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

}  // namespace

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
            NotDrawn(Count(family.premises) - kMostGranules, "smaller granule"),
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
