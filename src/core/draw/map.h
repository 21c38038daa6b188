#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "core/draw/phrases.h"

namespace granular::draw {

inline constexpr int kMostGranulesDrawn = 96;

// Otherwise one number, the estimate or a chance, is shaded.
inline bool ShowsWinners(const Model& model) {
  return model.target.has_labels() && !IsYesOrNo(model);
}

// Values of a variable at which to sample a field, and where each lies in the chart.
struct Samples {
  std::vector<double> values;
  std::vector<double> pixels;
};

// A chart over two of a subject's variables, drawn in layers. All must outlive it.
class Map {
 public:
  Map(Subject& subject, const Variable& x, const Variable& y, Size size)
      : subject_(subject), x_(x), y_(y), chart_(AxisOf(x), AxisOf(y), size) {}

  // Each of these returns its entries of the legend.
  std::vector<Key> ShadeEstimates();
  std::vector<Key> ShadeWinners();
  std::vector<Key> DrawGranules();
  std::vector<Key> DrawBoxes();

  // Returns how many rules were too small to be looked at.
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

}  // namespace granular::draw
