#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace granular::draw {

// In pixels, from the top left.
struct Point {
  double x = 0;
  double y = 0;
};

using Trace = std::vector<Point>;

// The colour of text, which follows the reader's light or dark scheme.
inline constexpr std::string_view kInk = "currentColor";

// One for each rule, label or cluster, and grey for -1. All show on light and on dark paper.
std::string ColourOf(int group);

struct Paint {
  std::string colour{kInk};
  double fill = 0;    // opacity
  double stroke = 0;  // opacity
  double width = 1;
  bool dashed = false;
};

enum class Anchor { kStart, kMiddle, kEnd };

struct Font {
  double size = 11;
  Anchor anchor = Anchor::kStart;
  bool bold = false;
  bool faint = false;
  bool slanted = false;

  double WidthOf(std::string_view text) const;
};

// A rectangle of SVG elements. All text is escaped here, and every coordinate is checked.
class Drawing {
 public:
  Drawing(double width, double height) : width_(width), height_(height) {}

  double width() const { return width_; }
  double height() const { return height_; }

  // A browser shows the tip when the pointer rests on the shape.
  void Line(const Trace& trace, const Paint& paint, std::string_view tip = {});
  void Area(std::span<const Trace> loops, const Paint& paint, std::string_view tip = {});
  void Rectangle(Point corner, Point opposite, const Paint& paint, std::string_view tip = {});
  void Dot(Point center, double radius, const Paint& paint, std::string_view tip = {});

  // On this baseline, and shortened to fit the room.
  void Text(Point at, std::string_view text, const Font& font, double room);

  // A number in a disc. False if it would cover an earlier one, and was left out.
  bool Badge(Point center, int64_t number, std::string_view colour);

  // Cut off at its own edges. This drawing grows downwards to hold it.
  void Place(Point corner, const Drawing& part);

  // An svg element for an HTML page, whose colours it takes, or a document with paper of its own.
  std::string Embedded(std::string_view title) const;
  std::string Document(std::string_view title) const;

 private:
  void Shape(std::string_view tag, std::string_view geometry, const Paint& paint,
             std::string_view tip);
  std::string Root(std::string_view title, std::string_view attributes,
                   std::string_view paper) const;

  double width_;
  double height_;
  std::string elements_;
  std::vector<Point> badges_;
};

}  // namespace granular::draw
