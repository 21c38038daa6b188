#include "core/learn/refine.h"

#include "core/kernels/adam.h"
#include "core/learn/purity.h"

namespace granular {
namespace {

// Each is the inverse variance of a Gaussian prior. Centres are held to where the run began, and
// the rest to zero.
struct Penalties {
  double center;
  double u;
  double bias;
  double local_slope;
  double local_intercept;
  double shared_slope;
};

constexpr Penalties kNumberPenalties{1.5, 4, 1, 5, 0.3, 4};
constexpr Penalties kLabelPenalties{1, 1.2, 1, 2, 0.1, 0.135};
constexpr double kNumberAgreement = 0.02;
constexpr double kLabelAgreement = 0.07;
constexpr double kNumberPurity = 0.055;
constexpr double kLabelPurity = 0.1;

constexpr double kPeakRate = 0.03;
constexpr double kWarmUp = 0.05;
constexpr int kPurityTiles = 16;
constexpr int kPurityUpdates = 6;
constexpr int kStepsBetweenAdjustments = 32;

// Among many features, and with few rows for each, any one is less likely to matter.
Penalties PenaltiesFor(bool classify, double features, double rows) {
  Penalties penalties = classify ? kLabelPenalties : kNumberPenalties;
  penalties.u *= std::pow(features / 8 * 600 / std::clamp(rows, 100.0, 2000.0), 0.3);
  penalties.shared_slope *= 1 + (classify ? 3 : 1) * features * features / rows;
  return penalties;
}

Adam MakeOptimizer(const Draft& draft, const Penalties& penalties) {
  const RuleLayout& layout = draft.layout();
  Adam adam(layout.size());
  std::copy_n(draft.parameters().begin(), layout.u(0), adam.anchors.begin());
  const auto fill = [&](size_t row, double slopes, double intercept) {
    std::fill_n(&adam.strengths[row], layout.features, slopes);
    adam.strengths[row + layout.features] = static_cast<float>(intercept);
  };
  for (int r = 0; r < layout.rules; ++r) {
    fill(layout.center(r), penalties.center, 0);
    fill(layout.u(r), penalties.u, 0);
    adam.strengths[layout.bias(r)] = static_cast<float>(penalties.bias);
    for (int k = 0; k < layout.outputs; ++k) {
      fill(layout.local(k, r), penalties.local_slope, penalties.local_intercept);
    }
  }
  for (int k = 0; k < layout.outputs; ++k) fill(layout.shared(k), penalties.shared_slope, 0.001);
  return adam;
}

// A narrow term's centre moves in steps that are small beside its width.
void ScaleCenterSteps(const Draft& draft, Adam& adam) {
  const RuleLayout& layout = draft.layout();
  for (int r = 0; r < layout.rules; ++r) {
    for (int j = 0; j < layout.features; ++j) {
      adam.step_scales[layout.center(r) + j] =
          static_cast<float>(2 / std::max(draft.Sharpness(r, j), 2.0));
    }
  }
}

// Takes the parameter rows from `first` up to `end`. Where some rules need a parameter on a
// feature, the others are freer to have one too: its prior variance grows with their mean square.
void PoolPenalties(const Draft& draft, size_t first, size_t end, double least_variance,
                   double growth, Adam& adam) {
  const RuleLayout& layout = draft.layout();
  for (int j = 0; j < layout.features; ++j) {
    WeightedMean square;
    for (size_t row = first; row < end; row += layout.stride()) {
      square.Add(Square(draft.parameters()[row + j]), 1);
    }
    const auto strength = static_cast<float>(1 / (least_variance + growth * square.value()));
    for (size_t row = first; row < end; row += layout.stride()) adam.strengths[row + j] = strength;
  }
}

void Adjust(const Draft& draft, const Penalties& penalties, Adam& adam) {
  const RuleLayout& layout = draft.layout();
  ScaleCenterSteps(draft, adam);
  PoolPenalties(draft, layout.u(0), layout.local(0, 0), 1 / penalties.u, 0.1 / penalties.u, adam);
  PoolPenalties(draft, layout.local(0, 0), layout.shared(0), 0.25 / penalties.local_slope, 2.25,
                adam);
}

// The cleaner the target and the more rows there are, the less there is to overfit.
double Dropout(double noise, int rows) {
  return std::min(0.175 * std::pow(noise, 0.4), 0.125) * std::sqrt(std::min(1000.0 / rows, 1.0));
}

}  // namespace

Refiner::Refiner(const Problem& problem, int rows)
    : problem_(problem),
      rows_(rows),
      tiles_(problem.z, problem.y, std::span(problem.weights).first(rows)) {}

void Refiner::Refine(Draft& draft, const Schedule& schedule) const {
  const RuleLayout& layout = draft.layout();
  const bool classify = problem_.target.has_labels();
  const Penalties penalties = PenaltiesFor(classify, layout.features, rows_);
  Adam adam = MakeOptimizer(draft, penalties);
  const double agreement = schedule.agreement * (classify ? kLabelAgreement : kNumberAgreement);
  const double dropout = layout.rules > 1 ? Dropout(schedule.noise, rows_) : 0;
  RuleGradient gradient(layout, tiles_,
                        {classify, static_cast<float>(agreement), static_cast<float>(dropout)});
  // It fades where the target is mostly noise, since it would outweigh what little there is to fit.
  const double purity =
      classify ? kLabelPurity : kNumberPurity * schedule.noise * (1 - schedule.noise);
  // Part of what validation takes for noise is the rules' own error, the more so the smaller it is.
  const double penalty = (classify ? 1 : 1.4 * std::pow(schedule.noise, 1.15)) / rows_;

  // Past the default sample, the steps grow so that every row is still seen ten times.
  const int n = problem_.rows();
  const int batch = n < 4000 ? 1 : n < 20000 ? 2 : 4;
  const double usual_steps = std::max(std::clamp(1.5 * n, 350.0, 2500.0), n / 26.0);
  const int steps = static_cast<int>(usual_steps * schedule.effort);
  // In a long or noisy run, smaller steps go as far and wander less.
  const double wander = usual_steps * (classify ? 1 : 1 + 3 * schedule.noise) / 1500;
  const double peak_rate = kPeakRate / std::sqrt(std::max(wander, 1.0));
  for (int step = 1, tile = 0; step <= steps; ++step, tile = (tile + batch) % tiles_.count) {
    if (step % kStepsBetweenAdjustments == 1 && layout.rules > 1) Adjust(draft, penalties, adam);
    if (layout.rules > 1 && (step - 1) % (steps / kPurityUpdates + 1) == 0) {
      Matrix sums = gradient.TargetSums(draft.parameters(), std::min(tiles_.count, kPurityTiles));
      for (double& sum : sums.flat()) sum *= static_cast<double>(rows_) / tiles_.count;
      gradient.SetTargetCosts(PurityCosts(sums, classify, purity));
    }
    const double progress = static_cast<double>(step) / steps;
    const double rate = std::min(progress / kWarmUp, (1 - progress + 1.0 / steps) / (1 - kWarmUp));
    const double ramp = progress < schedule.ramp ? progress / schedule.ramp : 1;
    adam.Step(draft.parameters(), gradient.Compute(draft.parameters(), tile, batch),
              peak_rate * rate, ramp * penalty);
  }
}

}  // namespace granular
