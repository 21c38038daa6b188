#include "core/evolve/published_eix.h"

#include "core/base/grid.h"
#include "core/base/limits.h"

namespace granular {
namespace {

double SquaredGap(std::span<const double> row, std::span<const double> center) {
  double sum = 0;
  for (size_t j = 0; j < row.size(); ++j) {
    if (!std::isnan(row[j])) sum += Square(row[j] - center[j]);
  }
  return sum;
}

// The input in which two points differ most.
int WidestInput(std::span<const double> row, std::span<const double> center) {
  int widest = 0;
  double most = 0;
  for (int j = 0; j < Count(row); ++j) {
    if (const double gap = std::abs(row[j] - center[j]); gap > most) {
      most = gap;
      widest = j;
    }
  }
  return widest;
}

Range OuterRange(const Box& box, int input) {
  return {box.center[input] - box.outer[input], box.center[input] + box.outer[input]};
}

Event EventOf(EventKind kind, const PublishedGranule& granule, int64_t other = 0) {
  return {
      .kind = kind, .cluster_id = granule.id, .other_id = other, .usual = OuterRange(granule, 0)};
}

void AddVotes(std::vector<int64_t>& votes, int label, int64_t count) {
  if (Count(votes) < label) votes.resize(label);
  votes[label - 1] += count;
}

int MajorityOf(const PublishedGranule& granule) {
  return granule.votes.empty() ? 0 : ArgMax(granule.votes) + 1;
}

void MergeByMean(Box& keeper, const Box& other, double share) {
  for (size_t j = 0; j < keeper.center.size(); ++j) {
    keeper.center[j] += share * (other.center[j] - keeper.center[j]);
    keeper.inner[j] += share * (other.inner[j] - keeper.inner[j]);
    keeper.outer[j] += share * (other.outer[j] - keeper.outer[j]);
  }
}

void MergeByHull(Box& keeper, const Box& other) {
  for (size_t j = 0; j < keeper.center.size(); ++j) {
    // As offsets from the keeper's centre, which a huge reading cannot round away.
    const double gap = other.center[j] - keeper.center[j];
    const Range hull{std::min(-keeper.inner[j], gap - other.inner[j]),
                     std::max(keeper.inner[j], gap + other.inner[j])};
    keeper.outer[j] = std::max(std::abs(hull.Middle()) + keeper.outer[j],
                               std::abs(gap - hull.Middle()) + other.outer[j]);
    keeper.center[j] += hull.Middle();
    keeper.inner[j] = std::min(hull.HalfWidth(), keeper.outer[j]);
  }
}

}  // namespace

PublishedLearner::PublishedLearner(const EvolveSettings& settings)
    : max_granules_(settings.max_granules),
      epsilon_(settings.epsilon),
      alpha_(settings.alpha),
      beta_(settings.beta),
      rho_(settings.rho),
      hull_(settings.hull) {}

int PublishedLearner::Winner(std::span<const double> row, bool needs_label) const {
  int winner = -1;
  std::pair best(0.0, kInfinity);
  for (int i = 0; i < Count(state_.granules); ++i) {
    const PublishedGranule& granule = state_.granules[i];
    if (needs_label && granule.votes.empty()) continue;
    const std::pair rank(-granule.GradesOf(row).upper, SquaredGap(row, granule.center));
    if (rank >= best) continue;
    best = rank;
    winner = i;
  }
  return winner;
}

void PublishedLearner::Learn(std::span<const double> row, int label, std::vector<Event>& events) {
  ++state_.rows;
  int touched = Winner(row);
  const bool is_new = touched < 0 || state_.granules[touched].GradesOf(row).upper == 0;
  if (is_new) {
    touched = Create(row, events);
  } else {
    Resize(state_.granules[touched], row);
  }
  PublishedGranule& granule = state_.granules[touched];
  ++granule.rows;
  granule.last_row = state_.rows;
  if (label != 0) AddVotes(granule.votes, label, 1);
  Balance();
  MergeFrom(touched, events);
  if (is_new && state_.granules.back().id == state_.ids_used) {
    events.push_back(EventOf(EventKind::kBorn, state_.granules.back()));
  }
}

int PublishedLearner::Create(std::span<const double> row, std::vector<Event>& events) {
  std::vector<PublishedGranule>& granules = state_.granules;
  if (Count(granules) == max_granules_) {
    const auto idlest = std::ranges::min_element(granules, {}, &PublishedGranule::last_row);
    events.push_back(EventOf(EventKind::kDied, *idlest));
    granules.erase(idlest);
  }
  PublishedGranule& granule = granules.emplace_back();
  granule.center.assign(row.begin(), row.end());
  granule.inner.assign(row.size(), epsilon_ / 2);
  granule.outer.assign(row.size(), epsilon_);
  granule.id = ++state_.ids_used;
  granule.inner_hits = 1;
  return Count(granules) - 1;
}

// A row in the inner box shrinks the granule and slides it. Any other expands it.
void PublishedLearner::Resize(PublishedGranule& granule, std::span<const double> row) const {
  bool is_inner = true;
  for (size_t j = 0; j < row.size(); ++j) {
    is_inner &= std::abs(row[j] - granule.center[j]) <= granule.inner[j];
  }
  if (is_inner) ++granule.inner_hits;
  for (size_t j = 0; j < row.size(); ++j) {
    double& inner = granule.inner[j];
    double& outer = granule.outer[j];
    const double gap = std::abs(row[j] - granule.center[j]);
    double growth = 0;
    if (is_inner) {
      growth = -beta_ * (1 - gap / inner);
      granule.center[j] += (row[j] - granule.center[j]) / static_cast<double>(granule.inner_hits);
    } else if (gap > inner) {
      growth = beta_ * (gap - inner) / (outer - inner);
    }
    inner = std::clamp(inner * (1 + growth), epsilon_ / 2, kMaxReading);
    outer = std::clamp(outer * (1 + growth), std::max(epsilon_, inner), 2 * kMaxReading);
  }
}

void PublishedLearner::Balance() {
  for (const auto widths : {&Box::inner, &Box::outer}) {
    std::vector<double> sums(state_.granules.front().center.size());
    for (const Box& box : state_.granules) {
      for (size_t j = 0; j < sums.size(); ++j) sums[j] += (box.*widths)[j];
    }
    for (double& sum : sums) sum /= Count(state_.granules);
    for (Box& box : state_.granules) {
      for (size_t j = 0; j < sums.size(); ++j)
        (box.*widths)[j] += alpha_ * (sums[j] - (box.*widths)[j]);
    }
  }
}

// Only the touched granule has moved, so only it can have come within rho of another.
void PublishedLearner::MergeFrom(int touched, std::vector<Event>& events) {
  std::vector<PublishedGranule>& granules = state_.granules;
  const bool is_new = granules[touched].rows == 1;
  while (true) {
    std::vector<double> gaps;
    for (const PublishedGranule& granule : granules) {
      const int j = WidestInput(granule.center, granules[touched].center);
      gaps.push_back(std::abs(granule.center[j] - granules[touched].center[j]));
    }
    gaps[touched] = kInfinity;
    const int nearest = ArgMin(gaps);
    if (gaps[nearest] > rho_) return;

    int kept = std::min(touched, nearest);
    int gone = std::max(touched, nearest);
    if (granules[gone].inner_hits > granules[kept].inner_hits) std::swap(kept, gone);
    PublishedGranule& keeper = granules[kept];
    const PublishedGranule& other = granules[gone];
    // A granule that merges on the row that made it was never announced.
    if (!is_new || other.id != state_.ids_used) {
      events.push_back(EventOf(EventKind::kMerged, other, keeper.id));
    }
    keeper.inner_hits += other.inner_hits;
    if (hull_) {
      MergeByHull(keeper, other);
    } else {
      MergeByMean(keeper, other,
                  static_cast<double>(other.inner_hits) / static_cast<double>(keeper.inner_hits));
    }
    keeper.rows += other.rows;
    keeper.last_row = state_.rows;
    for (int k = 0; k < Count(other.votes); ++k) AddVotes(keeper.votes, k + 1, other.votes[k]);
    granules.erase(granules.begin() + gone);
    touched = kept - (gone < kept ? 1 : 0);
  }
}

int64_t PublishedLearner::Assign(std::span<const double> row) const {
  const int winner = Winner(row);
  return winner >= 0 ? state_.granules[winner].id : 0;
}

int PublishedLearner::Classify(std::span<const double> row) const {
  const int winner = Winner(row, true);
  return winner >= 0 ? MajorityOf(state_.granules[winner]) : 0;
}

// The paper has no anomaly score. This one is the distance from the winner, in least widths.
Strangeness PublishedLearner::Inspect(std::span<const double> row, Detail /*detail*/) const {
  const int winner = Winner(row);
  if (winner < 0) return {};
  const PublishedGranule& granule = state_.granules[winner];
  const int input = WidestInput(row, granule.center);
  return {.distance = std::sqrt(SquaredGap(row, granule.center) / Count(row)) / epsilon_,
          .cluster = granule.id,
          .widest = {.input = input, .usual = OuterRange(granule, input)}};
}

std::vector<BoxRule> PublishedLearner::Rules() const {
  std::vector<BoxRule> rules;
  for (const PublishedGranule& granule : state_.granules) {
    Outline outline{granule.id, static_cast<double>(granule.rows), granule.center, {}};
    for (int j = 0; j < Count(granule.center); ++j) outline.usual.push_back(OuterRange(granule, j));
    rules.push_back(
        {std::move(outline), static_cast<const Box&>(granule), granule.id, MajorityOf(granule)});
  }
  return rules;
}

std::vector<Outline> PublishedLearner::Clusters() const {
  std::vector<Outline> outlines;
  for (BoxRule& rule : Rules()) outlines.push_back(std::move(rule.outline));
  return outlines;
}

}  // namespace granular
