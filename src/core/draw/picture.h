#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/draw/drawing.h"

namespace granular::draw {

// An entry of a legend.
struct Key {
  std::string text;
  std::string colour;
  double opacity = 1;
};

// Charts with the words that explain them. The words stay text, so that a page can reflow them.
struct Picture {
  std::string title;
  std::string caption;
  std::vector<Key> legend;
  std::vector<Drawing> charts;
};

// One below the other, in an SVG document with this much room for charts across.
std::string SvgOf(std::span<const Picture> pictures, double width);

// The caption, legend and charts, for a page with the report's style sheet.
std::string HtmlOf(const Picture& picture);

}  // namespace granular::draw
