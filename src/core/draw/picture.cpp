#include "core/draw/picture.h"

#include <fmt/core.h>

#include "core/base/grid.h"
#include "core/draw/markup.h"

namespace granular::draw {
namespace {

constexpr double kMargin = 18;
constexpr double kLineHeight = 17;
constexpr double kMostKeyWidth = 220;
constexpr int kMostKeys = 24;

std::vector<Key> ShownKeys(std::span<const Key> legend) {
  if (Count(legend) <= kMostKeys + 1) return {legend.begin(), legend.end()};
  std::vector<Key> keys(legend.begin(), legend.begin() + kMostKeys);
  keys.push_back({fmt::format("and {} more", Count(legend) - kMostKeys), ColourOf(-1), 0});
  return keys;
}

// Like words in a paragraph.
Drawing Flowed(std::span<const Drawing> parts, double width) {
  Drawing whole(width, 0);
  Point corner;
  for (const Drawing& part : parts) {
    if (corner.x + part.width() > width) corner = {0, whole.height()};
    whole.Place(corner, part);
    corner.x += part.width();
  }
  return whole;
}

Drawing Heading(const Picture& picture, double width) {
  const Font font{.size = 12, .faint = true};
  const std::vector<std::string> lines = Wrapped(picture.caption, width / font.size);
  Drawing heading(width, 28 + kLineHeight * Count(lines));
  heading.Text({0, 16}, picture.title, {.size = 16, .bold = true}, width);
  for (int i = 0; i < Count(lines); ++i) {
    heading.Text({0, 36 + kLineHeight * i}, lines[i], font, 2 * width);
  }
  return heading;
}

Drawing Legend(std::span<const Key> legend, double width) {
  const Font font{.size = 12};
  std::vector<Drawing> entries;
  for (const Key& key : ShownKeys(legend)) {
    const double room = std::min(font.WidthOf(key.text), kMostKeyWidth);
    Drawing& entry = entries.emplace_back(room + 32, kLineHeight + 3);
    entry.Rectangle(
        {1, 4}, {12, 15},
        {.colour = key.colour, .fill = key.opacity, .stroke = key.opacity > 0 ? 0.5 : 0});
    entry.Text({17, 14}, key.text, font, room);
  }
  return Flowed(entries, width);
}

}  // namespace

std::string SvgOf(std::span<const Picture> pictures, double width) {
  Drawing content(width, 0);
  for (const Picture& picture : pictures) {
    content.Place({0, content.height() + (content.height() > 0 ? 10 : 0)}, Heading(picture, width));
    if (!picture.legend.empty())
      content.Place({0, content.height()}, Legend(picture.legend, width));
    content.Place({0, content.height() + 6}, Flowed(picture.charts, width));
  }
  Drawing page(width + 2 * kMargin, content.height() + 1.5 * kMargin);
  page.Place({kMargin, kMargin}, content);
  return page.Document(pictures.front().title);
}

std::string HtmlOf(const Picture& picture) {
  std::string keys;
  for (const Key& key : ShownKeys(picture.legend)) {
    keys += fmt::format(R"(<li><i style="background:{};opacity:{:.2}"></i>{}</li>)", key.colour,
                        key.opacity, Escaped(Fitted(key.text, 40)));
  }
  std::string charts;
  for (const Drawing& chart : picture.charts) charts += chart.Embedded(picture.title) + "\n";
  // A chart that stands alone may grow a little, since it must be narrow enough for a phone.
  const std::string limit =
      picture.charts.size() == 1
          ? fmt::format(R"( style="max-width:{:.0f}px")", 1.3 * picture.charts[0].width())
          : "";
  return fmt::format(
      "<p class=\"faint\">{}</p>\n{}<div class=\"charts\"{}>\n{}</div>\n", Escaped(picture.caption),
      keys.empty() ? "" : fmt::format("<ul class=\"legend\">{}</ul>\n", keys), limit, charts);
}

}  // namespace granular::draw
