#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/base/statistics.h"

namespace granular {

enum class EventKind { kAnomaly, kBorn, kMoved, kSplit, kMerged, kDied };

inline std::span<const std::string_view> NamesOf(EventKind /*kind*/) {
  static constexpr std::array<std::string_view, 6> kNames = {"anomaly",        "cluster_born",
                                                             "cluster_moved",  "cluster_split",
                                                             "cluster_merged", "cluster_died"};
  return kNames;
}

// Something that a row caused. ReasonFor, in present/event_text.h, puts it in words.
struct Event {
  EventKind kind = EventKind::kAnomaly;
  int64_t cluster_id = 0;  // 0 is none, here and below
  int64_t other_id = 0;    // the cluster that it split from or merged into
  // The anomaly score, or how many of its own standard deviations a cluster moved.
  std::optional<double> score = {};

  // The input that shows it best.
  int input = 0;
  double value = 0;  // the strange reading, or where the cluster was before it moved
  Range usual = {};  // where most of the cluster's rows are, or where it has moved to
};

}  // namespace granular
