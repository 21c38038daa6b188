#include "core/learn/refine.h"

#include "core/base/tune.h"
#include "core/kernels/adam.h"

namespace granular {
namespace {

// Each is the inverse variance of a Gaussian prior. Centres are held to where the run began, and
// the rest to zero.
struct Penalties {
  float center;
  float u;
  float bias;
  float local_slope;
  float local_intercept;
  float shared_slope;
  float shared_intercept;
};

#define F(n, d) static_cast<float>(Tune(n, d))

constexpr double kWarmUp = 0.05;

AlignedVector<float> Strengths(const RuleLayout& layout, const Penalties& penalties) {
  AlignedVector<float> strengths(layout.size());
  const auto fill = [&](size_t row, float slopes, float intercept) {
    std::fill_n(&strengths[row], layout.features, slopes);
    strengths[row + layout.features] = intercept;
  };
  for (int r = 0; r < layout.rules; ++r) {
    fill(layout.center(r), penalties.center, 0);
    fill(layout.u(r), penalties.u, 0);
    strengths[layout.bias(r)] = penalties.bias;
    for (int k = 0; k < layout.outputs; ++k) {
      fill(layout.local(k, r), penalties.local_slope, penalties.local_intercept);
    }
  }
  for (int k = 0; k < layout.outputs; ++k) {
    fill(layout.shared(k), penalties.shared_slope, penalties.shared_intercept);
  }
  return strengths;
}

}  // namespace

Refiner::Refiner(const Problem& problem, int rows)
    : problem_(problem),
      rows_(rows),
      tiles_(problem.z, problem.y, std::span(problem.weights).first(rows)) {}

void Refiner::Refine(Draft& draft, const Schedule& schedule) const {
  const Penalties kNumberPenalties{F("PC", 1),    F("PU", 3),   F("PB", 1), F("PV", 10),
                                   F("PV0", 0.3), F("PG", 0.1), 0.001F};
  const Penalties kLabelPenalties{F("QC", 1),     F("QU", 3),   F("QB", 1), F("QV", 3),
                                  F("QV0", 0.05), F("QG", 0.2), 0.001F};
  const RuleLayout& layout = draft.layout();
  const bool classify = problem_.target.has_labels();
  AlignedVector<float> anchors(layout.size());
  std::copy_n(draft.parameters().begin(), layout.u(0), anchors.begin());
  Adam adam(Strengths(layout, classify ? kLabelPenalties : kNumberPenalties), std::move(anchors));
  RuleGradient gradient(layout, tiles_, {classify, classify ? F("QAGREE", 0.1) : F("AGREE", 0.05)});

  const int n = problem_.rows();
  const int batch = (n < 4000 ? 1 : n < 20000 ? 2 : 4) * static_cast<int>(Tune("BATCH", 1));
  const double usual_steps = std::max(std::clamp(1.5 * n, 600.0, 2500.0), n / 26.0);
  const int steps = static_cast<int>(usual_steps * schedule.effort);
  for (int step = 1, tile = 0; step <= steps; ++step, tile = (tile + batch) % tiles_.count) {
    const double progress = static_cast<double>(step) / steps;
    const double rate = std::min(progress / kWarmUp, (1 - progress + 1.0 / steps) / (1 - kWarmUp));
    const double ramp = progress < schedule.ramp ? progress / schedule.ramp : 1;
    adam.Step(draft.parameters(), gradient.Compute(draft.parameters(), tile, batch),
              schedule.rate * rate, ramp * schedule.noise / rows_);
  }
}

}  // namespace granular
