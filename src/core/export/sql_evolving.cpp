#include "core/export/sql_evolving.h"

#include "core/base/limits.h"
#include "core/export/sql_row.h"
#include "core/export/sql_text.h"
#include "core/kernels/neighbours.h"

namespace granular {
namespace {

// The same for single precision as kNegligible is for double.
constexpr double kNegligibleMeasure = 1e-15;

class EvolvingWriter {
 public:
  explicit EvolvingWriter(const Model& model) : evolver_(*model.evolver), inputs_(model.inputs) {}

  std::string Write() {
    const EvolvedState state = evolver_.State();
    const Strings distances =
        state.adaptive ? Distances(*state.adaptive) : Distances(state.published.value());
    const std::string type = has_labels() ? "::text" : "::bigint";
    if (distances.empty()) return "NULL" + type;
    const std::string condition = row_.HasAValue();
    return steps_.Select(Choice(Least(distances), distances, answers_) + type, condition);
  }

 private:
  bool has_labels() const { return evolver_.settings().label.has_value(); }

  // False for a granule that has no answer.
  bool AddAnswer(int label, int64_t cluster) {
    if ((has_labels() ? label : cluster) == 0) return false;
    answers_.push_back(has_labels() ? SqlLiteral(evolver_.labels()[label - 1])
                                    : std::to_string(cluster));
    return true;
  }

  // Names a function of the clamped reading, or NULL for a missing one.
  template <class Function>
  std::string Reading(int j, double scale, Range range, Function function) {
    const std::string x =
        inputs_[j].kind == ColumnKind::kCategory ? row_.Flag(j) : row_.Number(j, 0, scale);
    return steps_.Let(fmt::format("z{}", j + 1), fmt::format("CASE WHEN {} IS NOT NULL THEN {} END",
                                                             x, function(Clamped(x, range))));
  }

  // In single precision, as the learner finds the nearest granule.
  std::string Measure(int j, const Ruler& ruler) {
    const double far = ruler.gain > 0 ? 2 * Ruler::kFarthest / ruler.gain : kMaxReading;
    const Range readings{-kMaxReading, kMaxReading};
    const Range near{readings.Clamp(std::nextafter(ruler.origin - far, -kInfinity)),
                     readings.Clamp(std::nextafter(ruler.origin + far, kInfinity))};
    const std::string z =
        Reading(j, ruler.gain > 0 ? 1 / ruler.gain : 1, near, [&](const std::string& x) {
          return Clamped(fmt::format("{} * {}", Minus(x, ruler.origin), ruler.gain),
                         {-Ruler::kFarthest, Ruler::kFarthest});
        });
    return steps_.Let(
        fmt::format("measure{}", j + 1),
        fmt::format("CASE WHEN abs({0}) < {1} THEN 0 ELSE {0}::float4 END", z, kNegligibleMeasure));
  }

  Strings Distances(const AdaptiveState& state) {
    Strings measures;
    for (const Ruler& ruler : state.rulers) measures.push_back(Measure(Count(measures), ruler));
    Strings distances;
    for (const Granule& granule : state.granules) {
      if (!AddAnswer(granule.label, granule.cluster)) continue;
      Strings terms;
      for (int j = 0; j < Count(measures); ++j) {
        const float center = state.rulers[j].Measure(granule.center[j]);
        const std::string gap = fmt::format("({} - float4 '{}')", measures[j],
                                            std::abs(center) < kNegligibleMeasure ? 0 : center);
        terms.push_back(fmt::format("coalesce({}, 0)", Squared(gap)));
      }
      // NextNearest compares the distances' bits, less the lowest.
      distances.push_back(
          steps_.Let(fmt::format("distance{}", granule.id),
                     fmt::format("('x' || encode(float4send({}), 'hex'))::bit(32)::integer / {}",
                                 Joined(terms, " + "), kMostRankedPoints)));
    }
    return distances;
  }

  // Infinite for all but the granules of the highest membership.
  Strings Distances(const PublishedState& state) {
    Strings readings;
    for (int j = 0; j < Count(inputs_); ++j) {
      readings.push_back(Reading(j, 1, {-kMaxReading, kMaxReading}, std::identity()));
    }
    Strings grades;
    Strings distances;
    for (const PublishedGranule& granule : state.granules) {
      if (!AddAnswer(granule.votes.empty() ? 0 : ArgMax(granule.votes) + 1, granule.id)) continue;
      Strings ramps = {SqlFloat(1)};
      Strings squares;
      for (int j = 0; j < Count(readings); ++j) {
        const std::string gap = Gap(readings[j], granule.center[j]);
        ramps.push_back(fmt::format(
            "CASE WHEN abs({0}) <= {1} THEN 1 WHEN abs({0}) >= {2} THEN 0 "
            "ELSE ({2} - abs({0})) / {3} END",
            gap, granule.inner[j], granule.outer[j],
            granule.outer[j] > granule.inner[j] ? granule.outer[j] - granule.inner[j] : 1));
        squares.push_back(fmt::format("coalesce({}, 0)", Squared(gap)));
      }
      grades.push_back(steps_.Let(fmt::format("grade{}", granule.id), Least(ramps)));
      distances.push_back(Joined(squares, " + "));
    }
    const std::string top = steps_.Let("top", Greatest(grades));
    for (size_t i = 0; i < grades.size(); ++i) {
      distances[i] = steps_.Let(
          fmt::format("distance{}", i + 1),
          fmt::format("CASE {} WHEN {} THEN {} ELSE 'Infinity' END", grades[i], top, distances[i]));
    }
    return distances;
  }

  const Evolver& evolver_;
  std::span<const Input> inputs_;
  SqlSteps steps_;
  SqlRow row_{inputs_, steps_};
  Strings answers_;  // one for each distance
};

}  // namespace

std::string EvolvingSql(const Model& model) { return EvolvingWriter(model).Write(); }

}  // namespace granular
