#pragma once

#include <memory>
#include <span>

#include "core/kernels/walks.h"
#include "core/model/model.h"

namespace granular {

// A row's features as conditions and as lines see them. Only a cluster model takes NaN.
struct Point {
  std::span<const double> for_conditions;
  std::span<const double> for_lines;
};

// A model's answer at a point, and on the way there from a background row: the estimate, the
// log-odds or, if `gives_probability`, the probability. `outcome` is the index of a label or
// cluster, and 0 for a regressor.
class Response {
 public:
  virtual ~Response() = default;

  virtual double ValueAt(const Point& point, int outcome) = 0;
  virtual int Likeliest(const Point& point) = 0;

  // Sets the value after each stride from a row of the background. No feature may move twice.
  virtual void Walk(int row, std::span<const Stride> strides, int outcome,
                    std::span<double> values) = 0;

  // True for the models whose probabilities can be 0 or 1, and so have no log-odds.
  virtual bool gives_probability() const = 0;
};

// Roughly, the multiplications of one stride.
double StrideCost(const Model& model);

// The model must not be an evolving one. It and the background must outlive the response.
std::unique_ptr<Response> ResponseOf(const Model& model, const Matrix& background);

}  // namespace granular
