#include "core/evolve/granule.h"

#include "core/base/grid.h"

namespace granular {

// With the outer box a multiple of the inner, eIX's rules to shrink and to expand are both this.
void Granule::Take(std::span<const double> row) {
  const double share = 1 / (weight + 1);
  for (size_t j = 0; j < row.size(); ++j) {
    inner[j] += share * (std::abs(row[j] - center[j]) - inner[j]);
  }
  Add(row);
  ++rows;
  surplus += 1;
}

void Granule::Merge(const Granule& other) {
  Absorb(other);
  const double share = other.weight / weight;
  for (size_t j = 0; j < inner.size(); ++j) inner[j] += share * (other.inner[j] - inner[j]);
  rows += other.rows;
  surplus += other.surplus;
  last_row = std::max(last_row, other.last_row);
  if (label == 0) label = other.label;
  if (cluster == 0) cluster = other.cluster;
}

void Granule::Fade(double factor) {
  constexpr double kLeastBorder = 0.3;
  weight *= factor;
  for (Border& border : borders) border.weight *= factor;
  std::erase_if(borders, [](const Border& border) { return border.weight < kLeastBorder; });
}

void Granule::CountBorderRow(int64_t other) {
  if (const auto found = std::ranges::find(borders, other, &Border::other);
      found != borders.end()) {
    found->weight += 1;
  } else if (Count(borders) < kMostBorders) {
    borders.push_back({other, 1});
  } else {
    *std::ranges::min_element(borders, {}, &Border::weight) = {other, 1};
  }
}

double Granule::BorderWith(int64_t other) const {
  const auto found = std::ranges::find(borders, other, &Border::other);
  return found != borders.end() ? found->weight : 0;
}

double TotalWeight(std::span<const Granule> granules) {
  double total = 0;
  for (const Granule& granule : granules) total += granule.weight;
  return total;
}

GranuleIndex::GranuleIndex(std::span<const Granule> granules) : granules_(granules) {
  last_places_.fill(-1);
  for (int i = 0; i < Count(granules); ++i) {
    last_places_[granules[i].id % kSlots] = static_cast<int16_t>(i);
  }
}

int GranuleIndex::Find(int64_t id) const {
  int place = last_places_[id % kSlots];
  while (place >= 0 && granules_[place].id > id) --place;
  return place >= 0 && granules_[place].id == id ? place : -1;
}

}  // namespace granular
