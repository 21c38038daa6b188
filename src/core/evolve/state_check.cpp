#include <unordered_set>

#include "core/base/archive.h"
#include "core/base/limits.h"
#include "core/evolve/state.h"

namespace granular {
namespace {

// These leave room for all that learning makes of readings up to kMaxReading, and keep squares
// and sums of them finite.
constexpr double kMostPlace = 2 * kMaxReading;
constexpr double kMostWidth = 100 * kMaxReading;
constexpr double kMostVariance = 10 * Square(kMostPlace);
constexpr double kLeastWeight = 1e-3;
constexpr auto kMostWeight = static_cast<double>(kMaxCount);

[[noreturn]] void Fail(std::string_view key, std::string_view problem) {
  FailDocument("evolving model", fmt::format("\"{}\" {}", key, problem));
}

template <class T>
void Within(std::string_view key, T value, std::type_identity_t<T> low,
            std::type_identity_t<T> high) {
  if (value >= low && value <= high) return;
  Fail(key, fmt::format("must be from {} to {}, not {}", low, high, value));
}

void Length(std::string_view key, int length, int low, int high) {
  if (length >= low && length <= high) return;
  Fail(key, low == high ? fmt::format("must have length {}, not {}", low, length)
                        : fmt::format("must have {} to {} entries, not {}", low, high, length));
}

void EachWithin(std::string_view key, std::span<const double> values, int inputs, double low,
                double high) {
  Length(key, Count(values), inputs, inputs);
  for (const double value : values) Within(key, value, low, high);
}

template <class Item>
void CheckIds(const std::vector<Item>& items, int64_t ids_used) {
  int64_t previous = 0;
  for (const Item& item : items) {
    if (item.id <= previous || item.id > ids_used) Fail("id", "must rise, within the ids used");
    previous = item.id;
  }
}

// What the two methods' states have in common.
template <class State>
void CheckGranuleList(const State& state, const EvolveSettings& settings) {
  Within("rows", state.rows, 0, kMaxCount);
  Within("granule_ids", state.ids_used, 0, state.rows);
  Length("granules", Count(state.granules), state.rows > 0 ? 1 : 0, settings.max_granules);
  CheckIds(state.granules, state.ids_used);
  int64_t rows_left = state.rows;
  for (const auto& granule : state.granules) {
    Within("rows", granule.rows, 1, rows_left);
    Within("last_row", granule.last_row, 1, state.rows);
    rows_left -= granule.rows;
  }
}

void CheckGauge(const Gauge& gauge) {
  Length("counts", Count(gauge.counts), Gauge::kBins, Gauge::kBins);
  for (const int count : gauge.counts) Within("counts", count, 0, 2 * Gauge::kMostValues);
  Within("usual", gauge.usual, 1e-3, 1e3);
  Within("rare", gauge.rare, 1.01 * gauge.usual, 1e6);
}

void CheckTails(const Tails& tails, int inputs) {
  Within("rows", tails.rows, 0, Tails::kMostRows);
  Length("counts", Count(tails.counts), 0, inputs);
  for (const int count : tails.counts) Within("counts", count, 0, tails.rows);
}

void CheckRuler(const Ruler& ruler, int64_t rows) {
  Within("lowest", ruler.lowest, -kMaxReading, kMaxReading);
  Within("highest", ruler.highest, ruler.lowest, kMaxReading);
  Within("previous", ruler.previous, ruler.lowest, ruler.highest);
  Within("mean", ruler.mean, -kMostPlace, kMostPlace);
  Within("origin", ruler.origin, -kMostPlace, kMostPlace);
  Within("changes", ruler.changes, 0, rows);
  const bool has_varied = ruler.changes > 0;
  Within("spread", ruler.spread, has_varied ? Ruler::kLeastSpread : 0,
         has_varied ? 2 * kMostPlace : 0);
  Within("grain", ruler.grain, 0, kMostPlace);
  Within("gain", ruler.gain, 0, 1 / Ruler::kLeastSpread);
}

void CheckMoments(const Moments& moments, int inputs) {
  Within("weight", moments.weight, kLeastWeight, kMostWeight);
  EachWithin("center", moments.center, inputs, -kMostPlace, kMostPlace);
  EachWithin("variance", moments.variance, inputs, 0, kMostVariance);
}

void CheckGranule(const Granule& granule, const Lineage& lineage, int inputs, int labels) {
  CheckMoments(granule, inputs);
  EachWithin("inner", granule.inner, inputs, 0, kMostWidth);
  Within("surplus", granule.surplus, 0, kMostWeight);
  Within("label", granule.label, 0, labels);
  if (granule.cluster != 0 && lineage.Find(granule.cluster) == nullptr) {
    Fail("cluster", "must be the id of one of the clusters");
  }
  Length("borders", Count(granule.borders), 0, Granule::kMostBorders);
  for (const Border& border : granule.borders) {
    Within("other", border.other, 0, kMaxCount);
    Within("weight", border.weight, 0, kMostWeight);
  }
}

void CheckAdaptive(const AdaptiveState& state, const EvolveSettings& settings, int inputs,
                   int labels) {
  CheckGranuleList(state, settings);
  Within("radius", state.radius, settings.resolution, AdaptiveLearner::kLargestRadius);
  Within("alignment", state.alignment, 0, 1);
  Within("alignments", state.alignments, 0, state.rows);
  EachWithin("last_step", state.last_step, inputs, -Ruler::kFarthest, Ruler::kFarthest);
  if (!state.recent.empty()) {
    EachWithin("recent", state.recent, AdaptiveState::kRecentRows * inputs, -kMostPlace,
               kMostPlace);
  }
  Length("rulers", Count(state.rulers), inputs, inputs);
  for (const Ruler& ruler : state.rulers) CheckRuler(ruler, state.rows);

  const Lineage& lineage = state.lineage;
  Within("cluster_ids", lineage.ids_used, 0, kMaxCount);
  Length("clusters", Count(lineage.clusters), 0, settings.max_granules);
  CheckIds(lineage.clusters, lineage.ids_used);
  for (const Cluster& cluster : lineage.clusters) {
    CheckMoments(cluster, inputs);
    if (!cluster.anchor) continue;
    Within("weight", cluster.anchor->weight, kLeastWeight, kMostWeight);
    EachWithin("center", cluster.anchor->center, inputs, -kMostPlace, kMostPlace);
    Within("age", cluster.anchor->age, 0, kMaxCount);
    EachWithin("width", cluster.anchor->width, inputs, 0, kMostWidth);
  }
  for (const Granule& granule : state.granules) CheckGranule(granule, lineage, inputs, labels);
}

void CheckPublished(const PublishedState& state, const EvolveSettings& settings, int inputs,
                    int labels) {
  CheckGranuleList(state, settings);
  for (const PublishedGranule& granule : state.granules) {
    Within("inner_hits", granule.inner_hits, 1, granule.rows);
    EachWithin("center", granule.center, inputs, -kMostPlace, kMostPlace);
    // Averaging may round a width to just below its least.
    EachWithin("inner", granule.inner, inputs, settings.epsilon / 4, kMostWidth);
    EachWithin("outer", granule.outer, inputs, settings.epsilon / 4, kMostWidth);
    for (int j = 0; j < inputs; ++j) {
      Within("outer", granule.outer[j], granule.inner[j] * (1 - 1e-9), kMostWidth);
    }
    Length("votes", Count(granule.votes), 0, labels);
    for (const int64_t votes : granule.votes) Within("votes", votes, 0, granule.rows);
  }
}

void CheckLabels(std::span<const std::string> labels) {
  Length("labels", Count(labels), 0, kMaxLabels);
  std::unordered_set<std::string_view> seen;
  for (const std::string& label : labels) {
    if (label.size() > kMaxLabelBytes || !IsValidText(label) || !seen.insert(label).second) {
      Fail("labels", fmt::format("must be distinct texts of at most {} bytes", kMaxLabelBytes));
    }
  }
}

}  // namespace

void CheckState(const EvolvedState& state, const EvolveSettings& settings, int inputs) {
  Within("rows_skipped", state.rows_skipped, 0, kMaxCount);
  CheckLabels(state.labels);
  CheckGauge(state.alarm.distance);
  CheckGauge(state.alarm.deviation);
  CheckTails(state.alarm.tails, inputs);
  if (state.published.has_value() != settings.published ||
      state.adaptive.has_value() == settings.published) {
    Fail(settings.published ? "published" : "adaptive",
         "must be the one state, as the options say");
  }
  if (state.adaptive) CheckAdaptive(*state.adaptive, settings, inputs, Count(state.labels));
  if (state.published) CheckPublished(*state.published, settings, inputs, Count(state.labels));
}

}  // namespace granular
