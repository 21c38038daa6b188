#include "core/draw/contour.h"

#include <array>
#include <cmath>
#include <map>

namespace granular::draw {
namespace {

using Node = std::pair<int, int>;
// From a node that is inside to a neighbour that is not.
using Crossing = std::pair<Node, Node>;

}  // namespace

// Marching squares. A ring of outside nodes around the field closes every loop.
std::vector<Trace> Contours(const Matrix& field, double level, std::span<const double> xs,
                            std::span<const double> ys) {
  const auto exists = [&](Node node) {
    return node.first >= 0 && node.first < field.rows() && node.second >= 0 &&
           node.second < field.columns();
  };
  const auto value = [&](Node node) { return field[node.first][node.second]; };
  const auto is_inside = [&](Node node) { return exists(node) && value(node) >= level; };

  std::map<Crossing, Crossing> next;
  for (int i = -1; i < field.rows(); ++i) {
    for (int j = -1; j < field.columns(); ++j) {
      const std::array<Node, 4> corners = {{{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}}};
      const auto corner = [&](int k) { return corners.at(k % 4); };
      for (int k = 0; k < 4; ++k) {
        if (!is_inside(corner(k)) || is_inside(corner(k + 1))) continue;
        int back = k + 2;
        while (!is_inside(corner(back))) ++back;
        next[{corner(k), corner(k + 1)}] = {corner(back), corner(back - 1)};
      }
    }
  }

  const auto place = [&](Crossing crossing) {
    const auto [in, out] = crossing;
    if (!exists(out)) return Point{xs[in.first], ys[in.second]};
    const double drop = value(in) / 2 - value(out) / 2;
    const double share = drop > 0 ? (value(in) / 2 - level / 2) / drop : 0;
    return Point{std::lerp(xs[in.first], xs[out.first], share),
                 std::lerp(ys[in.second], ys[out.second], share)};
  };
  std::vector<Trace> loops;
  while (!next.empty()) {
    Trace& loop = loops.emplace_back();
    for (auto step = next.extract(next.begin()); step; step = next.extract(step.mapped())) {
      loop.push_back(place(step.key()));
    }
  }
  return loops;
}

}  // namespace granular::draw
