#include "core/draw/chart.h"

#include "core/base/grid.h"

namespace granular::draw {
namespace {

constexpr Font kTickFont{.faint = true};
// Room for most ticks, so that charts above one another line up.
constexpr double kLeastMargin = 48;
constexpr double kRightMargin = 14;
constexpr double kTickGap = 7;
constexpr double kTitleHeight = 20;
// Inside the area, so that a line along its top or bottom is drawn whole.
constexpr double kPadding = 5;
constexpr double kMostSlantedWidth = 84;
constexpr double kMostMarginShare = 0.36;

double WidestOf(std::span<const Tick> ticks) {
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, kTickFont.WidthOf(tick.text));
  return widest;
}

std::vector<Tick> TicksAcross(const Scale& scale, double width) {
  for (int most = static_cast<int>(width / 40);; --most) {
    std::vector<Tick> ticks = scale.Ticks(std::max(most, 1));
    if (most <= 1 || scale.has_names()) return ticks;
    const auto too_close = [&](const Tick& a, const Tick& b) {
      return (scale.ShareOf(b.value) - scale.ShareOf(a.value)) * width <
             (kTickFont.WidthOf(a.text) + kTickFont.WidthOf(b.text)) / 2 + 14;
    };
    if (std::ranges::adjacent_find(ticks, too_close) == ticks.end()) return ticks;
  }
}

}  // namespace

Chart::Chart(Axis x, Axis y, Size size)
    : x_(std::move(x)),
      y_(std::move(y)),
      width_(size.width),
      y_ticks_(y_.scale.Ticks(std::clamp(static_cast<int>(size.height / 26), 3, 8))),
      left_(std::min(std::max(WidestOf(y_ticks_) + kTickGap + 2, kLeastMargin),
                     kMostMarginShare * width_)),
      area_(width_ - left_ - kRightMargin, size.height),
      x_ticks_(TicksAcross(x_.scale, area_.width())) {
  const Paint grid{.stroke = 0.1};
  for (const Tick& tick : y_ticks_) {
    const double at = At(0, tick.value).y;
    if (!y_.scale.has_names()) area_.Line({{0, at}, {area_.width(), at}}, grid);
  }
  for (const Tick& tick : x_ticks_) {
    const double at = At(tick.value - (x_.scale.has_names() ? 0.5 : 0), 0).x;
    area_.Line({{at, kPadding}, {at, size.height - kPadding}}, grid);
  }
}

Point Chart::At(double x, double y) const {
  return {x_.scale.ShareOf(x) * area_.width(),
          kPadding + (1 - y_.scale.ShareOf(y)) * (area_.height() - 2 * kPadding)};
}

void Chart::Curve(std::span<const double> xs, std::span<const double> ys, double shift,
                  const Paint& paint, std::string_view tip) {
  Trace trace;
  for (size_t i = 0; i < xs.size(); ++i) {
    trace.push_back(At(xs[i] + (x_.scale.has_names() ? shift : 0), ys[i]));
  }
  if (!x_.scale.has_names()) return area_.Line(trace, paint, tip);
  for (const Point point : trace) {
    area_.Dot(point, 1 + 1.4 * paint.width, {.colour = paint.colour, .fill = paint.stroke}, tip);
  }
}

void Chart::Band(std::span<const double> xs, std::span<const Range> ys, double shift,
                 const Paint& paint) {
  if (x_.scale.has_names()) {
    for (size_t i = 0; i < xs.size(); ++i) {
      const Point low = At(xs[i] + shift, ys[i].low);
      area_.Rectangle({low.x - 4, low.y}, {low.x + 4, At(0, ys[i].high).y}, paint);
    }
    return;
  }
  Trace loop;
  for (int i = 0; i < Count(xs); ++i) loop.push_back(At(xs[i], ys[i].high));
  for (int i = Count(xs) - 1; i >= 0; --i) loop.push_back(At(xs[i], ys[i].low));
  area_.Area({&loop, 1}, paint);
}

bool Chart::SlantsNames() const {
  return x_.scale.has_names() && WidestOf(x_ticks_) + 4 > area_.width() / Count(x_ticks_) &&
         Count(x_ticks_) > 2;
}

double Chart::DepthOfTicks() const {
  constexpr double kSine = 0.65;
  return 16 + (SlantsNames() ? kSine * std::min(WidestOf(x_ticks_), kMostSlantedWidth) : 0);
}

void Chart::DrawTicksBelow(Drawing& drawing, double top) const {
  constexpr double kCosine = 0.77;
  Font font = kTickFont;
  font.slanted = SlantsNames();
  font.anchor = font.slanted ? Anchor::kEnd : Anchor::kMiddle;
  for (const Tick& tick : x_ticks_) {
    const double x = left_ + At(tick.value, 0).x;
    if (font.slanted) {
      drawing.Text({x + 4, top + 6}, tick.text, font, std::min(kMostSlantedWidth, x / kCosine));
      continue;
    }
    const double room = x_.scale.has_names() ? area_.width() / Count(x_ticks_) - 4 : width_;
    const double half = std::min(font.WidthOf(tick.text), room) / 2;
    drawing.Text({std::max(std::min(x, width_ - half), half), top + 11}, tick.text, font, room);
  }
}

Drawing Chart::Finish() const {
  const double top = y_.title.empty() ? 4 : kTitleHeight;
  const double bottom = top + area_.height();
  Drawing drawing(width_, bottom + DepthOfTicks() + kTitleHeight + 6);
  if (!y_.title.empty()) drawing.Text({2, 13}, y_.title, {.size = 12, .bold = true}, width_ - 4);
  Font font = kTickFont;
  font.anchor = Anchor::kEnd;
  for (const Tick& tick : y_ticks_) {
    drawing.Text({left_ - kTickGap, top + At(0, tick.value).y + 4}, tick.text, font,
                 left_ - kTickGap);
  }
  drawing.Line({{left_, bottom - kPadding}, {left_ + area_.width(), bottom - kPadding}},
               {.stroke = 0.35});
  drawing.Place({left_, top}, area_);
  DrawTicksBelow(drawing, bottom);
  drawing.Text({left_ + area_.width() / 2, bottom + DepthOfTicks() + 14}, x_.title,
               {.size = 12, .anchor = Anchor::kMiddle, .bold = true}, area_.width() + 20);
  return drawing;
}

double SideBySide(int index, int count) {
  return (index - (count - 1) / 2.0) * std::min(0.7 / count, 0.14);
}

}  // namespace granular::draw
