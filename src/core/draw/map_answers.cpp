#include <fmt/core.h>

#include <set>

#include "core/draw/contour.h"
#include "core/draw/map.h"

namespace granular::draw {
namespace {

constexpr int kLeastSteps = 7;
constexpr int kMostSteps = 61;
constexpr double kLayerOpacity = 0.17;

// From pale yellow through green to blue, as the share goes from 0 to 1.
std::string ShadeOf(double share) {
  return fmt::format("hsl({:.0f},{:.0f}%,{:.0f}%)", std::lerp(70, 220, share),
                     std::lerp(55, 50, share), std::lerp(90, 42, share));
}

}  // namespace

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
      text = k == 0 ? "under " : fmt::format("{} to ", text);
      text += levels[k + 1].text;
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

}  // namespace granular::draw
