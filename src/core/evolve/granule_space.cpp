#include "core/evolve/granule_space.h"

namespace granular {

void GranuleSpace::PlaceAll(std::span<const Ruler> rulers, std::span<const Granule> granules) {
  cloud_.Resize(Count(granules));
  for (int i = 0; i < Count(granules); ++i) Place(rulers, i, granules[i]);
}

void GranuleSpace::Place(std::span<const Ruler> rulers, int index, const Granule& granule) {
  if (index == cloud_.size()) cloud_.Resize(index + 1);
  for (int j = 0; j < Count(rulers); ++j) cloud_(index, j) = rulers[j].Measure(granule.center[j]);
}

std::span<float> GranuleSpace::DistancesFrom(std::span<const Ruler> rulers,
                                             std::span<const double> row) const {
  for (int j = 0; j < Count(rulers); ++j) point_[j] = rulers[j].Measure(row[j]);
  distances_.resize(cloud_.padded_size());
  SquaredDistances(cloud_, point_.data(), distances_.data());
  return distances_;
}

float GranuleSpace::Distance(int first, int second) const {
  float sum = 0;
  for (int j = 0; j < cloud_.dimensions(); ++j) {
    const float gap = cloud_(first, j) - cloud_(second, j);
    sum += gap * gap;
  }
  return sum;
}

Grid<float> GranuleSpace::PairDistances() const {
  Grid<float> pairs(cloud_.size(), cloud_.padded_size());
  for (int i = 0; i < cloud_.size(); ++i) {
    for (int j = 0; j < cloud_.dimensions(); ++j) point_[j] = cloud_(i, j);
    SquaredDistances(cloud_, point_.data(), pairs[i].data());
  }
  return pairs;
}

}  // namespace granular
