#include "core/evolve/granule_space.h"

namespace granular {

void GranuleSpace::PlaceAll(std::span<const Ruler> rulers, std::span<const Granule> granules) {
  cloud_.Resize(Count(granules));
  for (int i = 0; i < Count(granules); ++i) Place(rulers, i, granules[i]);
}

void GranuleSpace::Place(std::span<const Ruler> rulers, int index, const Granule& granule) {
  if (index == cloud_.size()) cloud_.Resize(index + 1);
  float* values = &cloud_(index, 0);
  for (size_t j = 0; j < rulers.size(); ++j) {
    values[j * kCloudStep] = rulers[j].Measure(granule.center[j]);
  }
}

void GranuleSpace::Measure(std::span<const Ruler> rulers, std::span<const double> row) const {
  for (size_t j = 0; j < rulers.size(); ++j) point_[j] = rulers[j].Measure(row[j]);
  distances_.resize(cloud_.padded_size());
}

std::span<float> GranuleSpace::DistancesFrom(std::span<const Ruler> rulers,
                                             std::span<const double> row) const {
  Measure(rulers, row);
  SquaredDistances(cloud_, point_.data(), distances_.data());
  return distances_;
}

GranuleSpace::Surroundings GranuleSpace::Around(std::span<const Ruler> rulers,
                                                std::span<const double> row) const {
  Measure(rulers, row);
  const auto [nearest, second] = TwoNearest(cloud_, point_.data(), distances_.data());
  return {distances_, nearest, second};
}

std::vector<float> GranuleSpace::DistancesFromMean(std::span<const int> members,
                                                   std::span<const float> weights) const {
  float total = 0;
  for (const int i : members) total += weights[i];
  std::ranges::fill(point_, 0);
  for (const int i : members) {
    const float share = weights[i] / total;
    for (int j = 0; j < Count(point_); ++j) point_[j] += share * cloud_(i, j);
  }
  std::vector<float> distances(cloud_.padded_size());
  SquaredDistances(cloud_, point_.data(), distances.data());
  return distances;
}

float GranuleSpace::Distance(int first, int second) const {
  float sum = 0;
  for (int j = 0; j < cloud_.dimensions(); ++j) {
    const float gap = cloud_(first, j) - cloud_(second, j);
    sum += gap * gap;
  }
  return sum;
}

}  // namespace granular
