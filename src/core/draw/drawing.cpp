#include "core/draw/drawing.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/base/cancel.h"
#include "core/base/error.h"
#include "core/base/grid.h"
#include "core/draw/markup.h"

namespace granular::draw {
namespace {

constexpr size_t kMostTipBytes = 200;
constexpr double kBadgeRadius = 8;

// The light colours are attributes, for programs that read no style sheet.
constexpr std::string_view kOwnPaper =
    "<style>@media (prefers-color-scheme:dark){svg.granular{color:#e3e8ef}"
    ".granular .paper{fill:#171c24}}</style>\n"
    R"(<rect class="paper" width="100%" height="100%" rx="8" fill="#fff"/>)"
    "\n";

double Pixels(double value) {
  GRANULAR_CHECK(std::abs(value) < 1e6);
  return std::round(value * 10) / 10 + 0.0;
}

// Leaves out each point that lies within a tenth of a pixel of the line drawn past it.
Trace Thinned(const Trace& trace) {
  Trace kept;
  int anchor = 0;
  const auto is_passed = [&](int skipped, int end) {
    const Point along{trace[end].x - trace[anchor].x, trace[end].y - trace[anchor].y};
    const Point offset{trace[skipped].x - trace[anchor].x, trace[skipped].y - trace[anchor].y};
    const double length = along.x * along.x + along.y * along.y;
    const double share =
        length > 0 ? std::clamp((offset.x * along.x + offset.y * along.y) / length, 0.0, 1.0) : 0;
    const Point miss{offset.x - share * along.x, offset.y - share * along.y};
    return miss.x * miss.x + miss.y * miss.y < 0.01;
  };
  for (int i = 0; i < Count(trace); ++i) {
    bool is_needed = i == 0 || i + 1 == Count(trace);
    for (int skipped = i; !is_needed && skipped > anchor; --skipped) {
      is_needed = !is_passed(skipped, i + 1);
    }
    if (is_needed) kept.push_back(trace[anchor = i]);
  }
  return kept;
}

std::string PathData(const Trace& trace) {
  std::string data;
  for (const Point point : Thinned(trace)) {
    fmt::format_to(std::back_inserter(data), "{}{},{}", data.empty() ? 'M' : ' ', Pixels(point.x),
                   Pixels(point.y));
  }
  return data;
}

std::string Tip(std::string_view tip) {
  return fmt::format("<title>{}</title>", Escaped(Abridged(tip, kMostTipBytes)));
}

}  // namespace

std::string ColourOf(int group) {
  static constexpr std::array kPalette = {"#3b7dd8", "#e8792b", "#2a9d6f", "#d6456b", "#8e66d1",
                                          "#1fa3b8", "#b8921a", "#cf62b8", "#6f9e2e", "#a5694f"};
  constexpr int kGoldenAngle = 137;
  if (group < 0) return "#8a94a3";
  if (group < Count(kPalette)) return kPalette.at(group);
  return fmt::format("hsl({},45%,{}%)", group * kGoldenAngle % 360, 40 + group % 3 * 6);
}

double Font::WidthOf(std::string_view text) const {
  return TextWidth(text) * size * (bold ? 1.14 : 1);
}

void Drawing::Shape(std::string_view tag, std::string_view geometry, const Paint& paint,
                    std::string_view tip) {
  PollCancel();
  const auto out = std::back_inserter(elements_);
  fmt::format_to(out, R"(<{} {} fill="{}")", tag, geometry, paint.fill > 0 ? paint.colour : "none");
  if (paint.fill > 0 && paint.fill < 1) fmt::format_to(out, R"( fill-opacity="{:.2}")", paint.fill);
  if (paint.stroke > 0) {
    fmt::format_to(out, R"( stroke="{}")", paint.colour);
    if (paint.stroke < 1) fmt::format_to(out, R"( stroke-opacity="{:.2}")", paint.stroke);
    if (paint.width != 1) fmt::format_to(out, R"( stroke-width="{}")", paint.width);
    if (paint.dashed) elements_ += R"( stroke-dasharray="4 3")";
  }
  elements_ += tip.empty() ? "/>\n" : fmt::format(">{}</{}>\n", Tip(tip), tag);
}

void Drawing::Line(const Trace& trace, const Paint& paint, std::string_view tip) {
  Shape("path", fmt::format(R"(d="{}")", PathData(trace)), paint, tip);
}

void Drawing::Area(std::span<const Trace> loops, const Paint& paint, std::string_view tip) {
  std::string data;
  for (const Trace& loop : loops) data += PathData(loop) + "Z";
  if (!data.empty()) Shape("path", fmt::format(R"(d="{}")", data), paint, tip);
}

void Drawing::Rectangle(Point corner, Point opposite, const Paint& paint, std::string_view tip) {
  // One without an area would not be drawn at all.
  const auto size = [](double a, double b) { return Pixels(std::max(std::abs(a - b), 0.5)); };
  Shape("rect",
        fmt::format(R"(x="{}" y="{}" width="{}" height="{}")",
                    Pixels(std::min(corner.x, opposite.x)), Pixels(std::min(corner.y, opposite.y)),
                    size(corner.x, opposite.x), size(corner.y, opposite.y)),
        paint, tip);
}

void Drawing::Dot(Point center, double radius, const Paint& paint, std::string_view tip) {
  Shape(
      "circle",
      fmt::format(R"(cx="{}" cy="{}" r="{}")", Pixels(center.x), Pixels(center.y), Pixels(radius)),
      paint, tip);
}

void Drawing::Text(Point at, std::string_view text, const Font& font, double room) {
  static constexpr std::array kAnchors = {"", R"( text-anchor="middle")", R"( text-anchor="end")"};
  const std::string shown = Fitted(text, room / font.WidthOf("0") * TextWidth("0"));
  const double x = Pixels(at.x);
  const double y = Pixels(at.y);
  fmt::format_to(std::back_inserter(elements_),
                 "<text x=\"{}\" y=\"{}\" font-size=\"{}\"{}{}{}{}>{}{}</text>\n", x, y, font.size,
                 kAnchors.at(static_cast<size_t>(font.anchor)),
                 font.bold ? R"( font-weight="600")" : "", font.faint ? R"( opacity=".72")" : "",
                 font.slanted ? fmt::format(R"svg( transform="rotate(-40 {} {})")svg", x, y) : "",
                 Escaped(shown), shown == text ? "" : Tip(text));
}

bool Drawing::Badge(Point center, int64_t number, std::string_view colour) {
  const std::string text = std::to_string(number);
  const double radius = std::max(kBadgeRadius, 3.2 * Count(text) + 2);
  const auto inside = [&](double at, double size) {
    return std::max(std::min(at, size - radius), radius);
  };
  center = {inside(center.x, width_), inside(center.y, height_)};
  if (std::ranges::any_of(badges_, [&](Point other) {
        return std::hypot(other.x - center.x, other.y - center.y) < 2 * radius - 1;
      })) {
    return false;
  }
  badges_.push_back(center);
  Dot(center, radius, {.colour = std::string(colour), .fill = 1});
  fmt::format_to(std::back_inserter(elements_),
                 R"(<text x="{}" y="{}" font-size="9.5" font-weight="600" text-anchor="middle" )"
                 "fill=\"#fff\">{}</text>\n",
                 Pixels(center.x), Pixels(center.y + 3.4), text);
  return true;
}

void Drawing::Place(Point corner, const Drawing& part) {
  height_ = std::max(height_, corner.y + part.height_);
  fmt::format_to(std::back_inserter(elements_),
                 "<svg x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\">\n{}</svg>\n", Pixels(corner.x),
                 Pixels(corner.y), Pixels(part.width_), Pixels(part.height_), part.elements_);
}

std::string Drawing::Root(std::string_view title, std::string_view attributes,
                          std::string_view paper) const {
  return fmt::format(
      R"(<svg{0} width="{1}" height="{2}" viewBox="0 0 {1} {2}" role="img" fill="{3}" )"
      "stroke-linejoin=\"round\">\n{4}\n{5}{6}</svg>",
      attributes, Pixels(width_), Pixels(height_), kInk, Tip(title), paper, elements_);
}

std::string Drawing::Embedded(std::string_view title) const { return Root(title, "", ""); }

std::string Drawing::Document(std::string_view title) const {
  return Root(title,
              R"( xmlns="http://www.w3.org/2000/svg" class="granular" color="#1d2633" )"
              R"(font-family="system-ui,Segoe UI,Helvetica,Arial,sans-serif")",
              kOwnPaper);
}

}  // namespace granular::draw
