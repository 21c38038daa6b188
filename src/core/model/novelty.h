#pragma once

#include <span>
#include <vector>

#include "core/kernels/panel.h"

namespace granular {

class Archive;

// Where the training rows lay, for the anomaly score.
struct Novelty {
  struct Granule {
    std::vector<double> center;
    std::vector<double> sigma;
  };

  std::vector<Granule> granules;
  // For each feature, what a step beyond its range is divided by. A heavy tail is not an anomaly.
  std::vector<double> stretch;
  double usual = 1;  // the distance that scores 1
  double rare = 3;   // the distance that scores 3
};

void Transfer(Archive& archive, Novelty::Granule& granule);
void Transfer(Archive& archive, Novelty& novelty);

// The novelty must outlive it.
class NoveltyScorer {
 public:
  explicit NoveltyScorer(const Novelty& novelty);

  // To the nearest granule, in its sigmas. The 4-norm lets one odd column show among many.
  // A feature that is NaN in `clamped` does not count.
  double Distance(std::span<const double> clamped, std::span<const double> unclamped);
  double Score(double distance) const;

 private:
  const Novelty& novelty_;
  Panel centers_;
  Panel sharpness_;
  Panel distances_;
  std::vector<double> z_;
};

}  // namespace granular
