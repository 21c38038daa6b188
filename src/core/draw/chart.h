#pragma once

#include <span>
#include <string>

#include "core/draw/drawing.h"
#include "core/draw/scale.h"

namespace granular::draw {

struct Size {
  double width;   // of the whole chart
  double height;  // of the area between its axes
};

struct Axis {
  std::string title;
  Scale scale;
};

// Two axes, and the area between them to draw in.
class Chart {
 public:
  Chart(Axis x, Axis y, Size size);

  Drawing& area() { return area_; }
  Point At(double x, double y) const;

  // At each x, a line through the y values or a band over the ranges. Along names, each is instead
  // a dot or a bar, set aside by `shift` of the room for a name.
  void Curve(std::span<const double> xs, std::span<const double> ys, double shift,
             const Paint& paint, std::string_view tip);
  void Band(std::span<const double> xs, std::span<const Range> ys, double shift,
            const Paint& paint);

  Drawing Finish() const;

 private:
  void DrawTicksBelow(Drawing& drawing, double top) const;
  bool SlantsNames() const;
  double DepthOfTicks() const;

  Axis x_;
  Axis y_;
  double width_;
  std::vector<Tick> y_ticks_;
  double left_;
  Drawing area_;
  std::vector<Tick> x_ticks_;
};

// The shift of one among this many series, so that their dots stand side by side.
double SideBySide(int index, int count);

}  // namespace granular::draw
