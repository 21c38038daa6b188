#include "core/present/event_text.h"

#include <fmt/core.h>

#include "core/base/rounding.h"
#include "core/present/wording.h"

namespace granular {
namespace {

// With as many digits as it takes to show this many of `span`.
std::string ReadingText(double value, double span, int digits, const Column& input) {
  if (input.kind == ColumnKind::kCategory) return value >= 0.5 ? "true" : "false";
  if (span > 0) value = RoundToPower(value, LeadingPower(span) - digits + 1);
  return ValueText(value, input.unit);
}

std::string UsualText(Range usual, const Column& input) {
  if (input.kind == ColumnKind::kNumber) return RangeText(RoundOutward(usual, {}), input.unit);
  if (usual.Contains(0.5)) return "either";
  return ReadingText(usual.Middle(), 0, 0, input);
}

std::string AnomalyText(const Event& event, const Column& input) {
  const std::string reading = ReadingText(event.value, 2 * event.usual.HalfWidth(), 3, input);
  const bool is_odd_alone = !event.usual.Widened(0.5).Contains(event.value);
  return fmt::format(
      "{} is {}{}; {} runs at {}", input.name, reading,
      is_odd_alone ? "" : ", which is odd beside the other readings",
      event.cluster_id != 0 ? fmt::format("cluster {}", event.cluster_id) : "the stream",
      UsualText(event.usual, input));
}

std::string MoveText(const Event& event, const Column& input) {
  const double now = event.usual.Middle();
  if (input.kind == ColumnKind::kCategory) {
    return fmt::format("{} moved from {} to {} true", input.name, PercentText(event.value),
                       PercentText(now));
  }
  const double span = std::abs(now - event.value);
  return fmt::format("{} moved from {} to {}", input.name, ReadingText(event.value, span, 2, input),
                     ReadingText(now, span, 2, input));
}

}  // namespace

std::string ReasonFor(const Event& event, std::span<const Column> inputs) {
  const Column& input = inputs[event.input];
  const auto about = [&](const std::string& change) {
    return fmt::format("cluster {}, with {} at {}, {}", event.cluster_id, input.name,
                       UsualText(event.usual, input), change);
  };
  switch (event.kind) {
    case EventKind::kAnomaly:
      return AnomalyText(event, input);
    case EventKind::kMoved:
      return MoveText(event, input);
    case EventKind::kBorn:
      return about("appeared");
    case EventKind::kSplit:
      return about(fmt::format("split from cluster {}", event.other_id));
    case EventKind::kMerged:
      return about(fmt::format("merged into cluster {}", event.other_id));
    case EventKind::kDied:
      return about("faded away");
  }
  return "";
}

}  // namespace granular
