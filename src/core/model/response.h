#pragma once

#include <memory>
#include <span>

#include "core/model/model.h"

namespace granular {

// A row's features as conditions and as lines see them. Only a cluster model takes NaN.
struct Point {
  std::span<const double> for_conditions;
  std::span<const double> for_lines;
};

// A model's answer at a point that starts as a background row, and takes on a row's features one
// after another. `outcome` is the index of a label or cluster, and is ignored by a regressor.
class Response {
 public:
  virtual ~Response() = default;

  virtual void Start(std::span<const double> background_row) = 0;
  // Goes back to where it last started.
  virtual void Restart() = 0;
  // Once for a feature, until it starts again.
  virtual void Move(int feature, const Point& to) = 0;
  // The estimate, the log-odds or, if `gives_probability`, the probability.
  virtual double Value(int outcome) = 0;

  // Both of these lose the start.
  virtual double ValueAt(const Point& point, int outcome) = 0;
  virtual int Likeliest(const Point& point) = 0;

  // True for the models whose probabilities can be 0 or 1, and so have no log-odds.
  virtual bool gives_probability() const = 0;
  // Roughly, the multiplications of one Move and Value.
  virtual double step_cost() const = 0;
};

// The model must outlive it, and not be an evolving one.
std::unique_ptr<Response> ResponseOf(const Model& model);

}  // namespace granular
